import { setTimeout as sleep } from 'node:timers/promises';
import { checkTaskText } from '../../base/text/task.ts';
import { EnvironmentError, UsageError } from '../../core/errors.ts';
import type { RecordedEvent } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { takesNotes } from '../../orchestration/runs/notes.ts';
import { hasEnded } from './resume.ts';

const POLL_MS = 50;
/** Longer than the longest wait that a run sleeps through between two steps. */
const PAUSE_PATIENCE_MS = 90_000;

function requireUnended(result: RunResult): void {
  const { id, status } = result;
  if (hasEnded(result))
    throw new UsageError(`Run ${id} has ended (${status}).`, { inTerminal: `Go on with: hive continue ${id} "text"` });
}

/** Records the events once a step is sure to see them. */
async function recordForSteps(
  project: Project,
  id: string,
  eventsFor: (result: RunResult) => RecordedEvent[],
): Promise<void> {
  const { database, runs, history } = project;
  function record(): boolean {
    const result = runs.find(id);
    requireUnended(result);
    const answer = result.status === 'running' ? takesNotes(project, id) : 'yes';
    if (answer === 'landing') throw new UsageError(`Run ${id} is landing. Add a task for what should follow.`);
    if (answer === 'not now') return false;
    for (const event of eventsFor(result)) history.record(id, event);
    return true;
  }
  while (!database.transaction(record)) await sleep(POLL_MS);
}

/** Records a note that the executor reads before the run can succeed. `now` breaks into the step and keeps its files. */
export async function tellRun(project: Project, run: string, text: string, now = false): Promise<RunResult> {
  checkTaskText(text);
  const { id } = project.runs.find(run);
  if (!phasesOf(project.runs.spec(id).workflow).some(({ action }) => action === 'build')) {
    throw new UsageError(`Run ${id} has no executor to tell. Let it end, and then continue it.`);
  }
  await recordForSteps(project, id, ({ status }) => [
    { type: 'note', text },
    ...(now && status === 'running' ? [{ type: 'interrupt', resume: true } as const] : []),
  ]);
  return project.runs.find(id);
}

/** Ends the steps under way and keeps their files. Returns once the run has stopped running. */
export async function pauseRun(project: Project, run: string): Promise<RunResult> {
  const { runs } = project;
  const { id } = runs.find(run);
  await recordForSteps(project, id, ({ status }) =>
    status === 'running' ? [{ type: 'interrupt', resume: false }] : [],
  );
  for (const deadline = Date.now() + PAUSE_PATIENCE_MS; runs.find(id).status === 'running'; await sleep(POLL_MS)) {
    if (Date.now() > deadline)
      throw new EnvironmentError(`Run ${id} has not paused yet. Its process may be suspended.`);
  }
  return runs.find(id);
}
