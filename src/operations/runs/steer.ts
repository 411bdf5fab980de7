import { setTimeout as sleep } from 'node:timers/promises';
import { checkTaskText } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { takesNotes } from '../../orchestration/runs/notes.ts';
import { hasEnded } from './resume.ts';

const POLL_MS = 50;

function requireUnended(result: RunResult): void {
  const { id, status } = result;
  if (hasEnded(result)) throw new UsageError(`Run ${id} has ended (${status}). Go on with: hive continue ${id} "text"`);
}

/** Records a note that the executor reads before the run can succeed. */
export async function tellRun(project: Project, run: string, text: string): Promise<RunResult> {
  const { database, runs, history } = project;
  checkTaskText(text);
  const { id } = runs.find(run);
  if (!phasesOf(runs.spec(id).workflow).some(({ action }) => action === 'build')) {
    throw new UsageError(`Run ${id} has no executor to tell.`);
  }
  function record(): boolean {
    const result = runs.find(id);
    requireUnended(result);
    const answer = result.status === 'running' ? takesNotes(project, id) : 'yes';
    if (answer === 'landing') throw new UsageError(`Run ${id} is landing. Add a task for what should follow.`);
    if (answer === 'yes') history.record(id, { type: 'note', text });
    return answer === 'yes';
  }
  while (!database.transaction(record)) await sleep(POLL_MS);
  return runs.find(id);
}
