import { setTimeout as sleep } from 'node:timers/promises';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { resumeFrom } from '../../orchestration/runs/resume.ts';
import type { ProposedRun } from '../forge.ts';
import { followsUpProposal } from '../proposals.ts';
import type { Applied } from './apply.ts';

/** What is done once a run has come to an ending. */
export interface FinishOptions extends Controls {
  /** Sleeps through a usage limit or a day's budget, and then goes on. */
  wait?: boolean;
  /** Brings verified work onto the current branch. */
  apply?: boolean;
}

/** A run's result, with what became of its pull request or of `apply` where one was asked for. */
export interface FinishedRun extends RunResult, Partial<Pick<ProposedRun, 'pullRequest' | 'error'>> {
  apply?: Applied;
}

/** Short, since timers stand still while a machine is suspended. */
const NAP_MS = 1000;
/** A provider that keeps naming a time and then refusing is given up on, and the run stays waiting. */
const MAX_FRUITLESS_WAITS = 5;

async function waitOut(project: Project, first: RunResult, controls: Controls): Promise<RunResult> {
  const { signal, onEvent } = controls;
  const passes = ({ steps }: RunResult): number => steps.filter(({ outcome }) => outcome === 'passed').length;
  let result = first;
  for (let fruitless = 0; result.status === 'waiting' && result.resumesAt && fruitless < MAX_FRUITLESS_WAITS; ) {
    const { id, resumesAt } = result;
    const text = `Sleeping until ${new Date(resumesAt).toLocaleString()}. If you stop Hive, the run stays waiting.`;
    onEvent?.({ type: 'notice', text, run: id, at: Date.now() });
    const isStillMine = (): boolean =>
      !signal?.aborted && project.runs.find(id).resumesAt === resumesAt && project.runs.find(id).status === 'waiting';
    while (Date.now() < Date.parse(resumesAt) && isStillMine()) await sleep(NAP_MS);
    if (!isStillMine()) return project.runs.find(id);
    const next = await resumeFrom(project, id, ['waiting'], controls);
    fruitless = passes(next) > passes(result) ? 0 : fruitless + 1;
    result = next;
  }
  return result;
}

/** Every way of starting or resuming a run ends here, whichever interface it came through. */
export async function finishRun(project: Project, ended: RunResult, options: FinishOptions): Promise<FinishedRun> {
  const result = options.wait ? await waitOut(project, ended, options) : ended;
  const { pull, loop } = project.runs.spec(result.id);
  // The loop opens the pull requests of its own runs.
  if (!loop && (pull || followsUpProposal(project, result)))
    return (await import('../forge.ts')).propose(project, result);
  if (!options.apply || result.status !== 'verified') return result;
  const { signal, onEvent } = options;
  return { ...result, apply: await (await import('./apply.ts')).applyRun(project, result.id, { signal, onEvent }) };
}
