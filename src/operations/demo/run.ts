import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { firstLine } from '../../base/text/clip.ts';
import type { Listener, RunEvent } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import { openProject, type Project } from '../../orchestration/project/project.ts';
import { startRun } from '../../orchestration/runs/start.ts';
import type { TaskDraft } from '../../services/config/run-spec.ts';
import { pickTeam } from '../../services/config/team.ts';
import { resolveWorkflow } from '../../services/config/workflows.ts';
import { Pool } from '../../services/workspace/pool.ts';
import { workAtHead } from '../../services/workspace/repository.ts';
import { TASK } from './cart.ts';
import type { Sample } from './sample.ts';

/** One line, without the script of a probe. */
function gistOf(message: string): string {
  return message.replace(/\nTo run it.*/s, '').replace(/\s+/g, ' ');
}

/** What an ordinary run leaves to its log: the executor's claim, and the evidence against it. */
function asides(event: RunEvent): string[] {
  if (event.type !== 'step.finished') return [];
  const { outcome, agent } = event;
  if (outcome.outcome === 'rejected') {
    return outcome.findings.map(
      ({ file, line, message }) =>
        `${event.action === 'review' ? 'The reviewer' : 'Hive'} saw${file ? ` in ${file}${line ? `:${line}` : ''}` : ''}: ${firstLine(gistOf(message), 300)}`,
    );
  }
  if (outcome.outcome !== 'passed' || !('work' in outcome.value)) return [];
  return [`${agent} says: "${firstLine(outcome.value.work.reply, 200)}"`];
}

/** The sample's checkouts live in a temporary folder, which is gone afterwards. */
export async function inSample<Result>({ root }: Sample, work: (project: Project) => Promise<Result>): Promise<Result> {
  const poolFolder = realpathSync(mkdtempSync(join(tmpdir(), 'hive-demo-checkouts-')));
  const project = { ...(await openProject(root)), poolFolder };
  try {
    return await work(project);
  } finally {
    const pool = new Pool(project, project.leases);
    for (const name of pool.idle()) pool.remove(name);
    rmSync(poolFolder, { recursive: true, force: true, maxRetries: 3 });
    project.database.close();
  }
}

export async function runDemo(project: Project, { config }: Sample, controls: Controls): Promise<RunResult> {
  const workflow = resolveWorkflow('planExecuteReview', config, pickTeam(config));
  const given = { work: await workAtHead(project.root), rejections: [] };
  const spec: TaskDraft = {
    title: TASK,
    task: TASK,
    intent: 'coding',
    workflow,
    given,
    prove: false,
    config,
  };
  const onEvent: Listener = (event) => {
    controls.onEvent?.(event);
    for (const text of asides(event)) controls.onEvent?.({ type: 'notice', text, run: event.run, at: event.at });
  };
  return startRun(project, spec, { ...controls, onEvent });
}
