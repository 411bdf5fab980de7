import { messageOf, StillRunningError } from '../../core/errors.ts';
import type { Notice } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { pollStore } from '../engines/poll.ts';
import type { Driver, EngineContext, RunOptions } from '../engines/run-context.ts';
import { openContext } from '../engines/run-context.ts';
import type { Project } from '../project/project.ts';
import { tidy } from '../project/tidy.ts';
import { settle, settleCancelled } from './settle.ts';

/** The run has its result, so a failure here is only told. */
async function tidyAfter(
  { project, pool }: EngineContext,
  result: RunResult,
  { onEvent }: RunOptions,
): Promise<RunResult> {
  await tidy(project, pool).catch((error: unknown) => {
    const text = `Old logs, refs or checkouts could not be removed. ${messageOf(error)}`;
    onEvent?.({ type: 'notice', text, run: result.id, at: Date.now() });
  });
  return result;
}

/** Takes a stored run that this process owns to its next ending. Steps already recorded are not done again. */
export async function execute(
  driver: Driver,
  project: Project,
  spec: RunSpec,
  controls: RunOptions,
  notices: (Notice | string)[] = [],
): Promise<RunResult> {
  const context = openContext(project, spec, controls);
  const cancel = new AbortController();
  const signal = controls.signal ? AbortSignal.any([controls.signal, cancel.signal]) : cancel.signal;
  const stopPolling = pollStore(() => {
    if (project.runs.isCancelRequested(spec.id)) cancel.abort();
  });
  try {
    context.emit({ type: 'run.started', title: spec.title, workflow: spec.workflow.name });
    for (const notice of [...notices, ...(await context.pool.reclaim())])
      context.emit({ type: 'notice', ...(typeof notice === 'string' ? { text: notice } : notice) });
    const ending = await driver.drive(context, signal);
    await context.close();
    if (ending) return await tidyAfter(context, await settle(context, ending), controls);
    return await settleCancelled(context, cancel.signal.aborted || !signal.aborted);
  } catch (error) {
    await Promise.allSettled([context.close()]);
    const hasStopped = signal.aborted && !(error instanceof StillRunningError);
    if (hasStopped) return await settleCancelled(context, cancel.signal.aborted);
    // Ignore an error here: the run shows as interrupted anyway once this process ends, and the first error matters.
    await Promise.allSettled([(async () => project.runs.abandon(spec.id))()]);
    throw error;
  } finally {
    stopPolling();
  }
}
