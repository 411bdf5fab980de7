import { setTimeout as sleep } from 'node:timers/promises';
import { sweep } from '../../base/process/sweep.ts';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import type { Listener } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { withDriver } from '../../orchestration/engines/driver.ts';
import { openContext } from '../../orchestration/engines/run-context.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { engineNotices, specNow } from '../../orchestration/runs/resume.ts';
import { settleCancelled } from '../../orchestration/runs/settle.ts';

const PATIENCE_MS = 30_000;

/** Returns once nothing of the run is left running. A run that has finished stays as it is. */
export async function cancelRun(project: Project, run: string, onEvent?: Listener): Promise<RunResult> {
  const { runs } = project;
  const { id } = runs.find(run);
  runs.requestCancel(id);
  for (const deadline = Date.now() + PATIENCE_MS; runs.find(id).status === 'running'; await sleep(50)) {
    if (Date.now() > deadline) throw new EnvironmentError(`Run ${id} has not stopped. Its process may be suspended.`);
  }
  const result = runs.find(id);
  if (result.status !== 'interrupted' && result.status !== 'waiting') return result;
  const { deadOwner } = runs.claim(id, [result.status]);
  runs.requestCancel(id);
  if (deadOwner) await sweep({ owner: deadOwner });
  // A slip in hive.yaml must not keep a run from being cancelled.
  const context = openContext(project, await specNow(project, id).catch(() => runs.spec(id)), { onEvent });
  for (const text of engineNotices(project, context.spec)) context.emit({ type: 'notice', text });
  await withDriver(project, context.spec.config, (driver) => driver.recall(context)).catch((error: unknown) => {
    if (result.status === 'waiting') {
      return context.emit({ type: 'notice', text: `Its workflow stays open, and idle. ${messageOf(error)}` });
    }
    runs.abandon(id);
    throw error;
  });
  return settleCancelled(context, true);
}
