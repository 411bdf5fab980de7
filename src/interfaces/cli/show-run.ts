import type { Listener } from '../../core/events.ts';
import type { Project } from '../../operations/project.ts';
import type { FinishedRun } from '../../operations/runs/finish.ts';
import { exitCodeOf, stopSignal, wasStopped } from './exit.ts';
import type { RunCall } from './menu.ts';
import type { GlobalOptions } from './terminal.ts';
import { isInteractive, lines, present, tell } from './terminal.ts';
import { showProgress } from './views/progress.ts';
import { renderOutcome, renderResult } from './views/result.ts';
import { renderApplied } from './views/setback.ts';
import { renderChoice } from './views/workflow.ts';

function renderFinished(result: FinishedRun): string {
  return result.apply ? lines('', renderOutcome(result), renderApplied(result.apply, result.id)) : renderResult(result);
}

/** Prints a result, and returns its exit code. */
async function presentFinished(result: FinishedRun, options: GlobalOptions): Promise<number> {
  const { pullRequest } = result;
  if (pullRequest !== undefined)
    return (await import('./commands/forge.ts')).presentWithPull({ ...result, pullRequest }, options);
  present(options, result, renderFinished);
  return result.apply?.applied === false ? 1 : exitCodeOf(result.status);
}

/** With `steered`, the project whose run the keys of the live view act on. */
export async function showRunning(call: RunCall, steered?: Project): Promise<FinishedRun> {
  const view = await showProgress();
  const keys = steered && new (await import('./keys.ts')).SteeringKeys(steered, view);
  const onEvent: Listener = (event) => {
    if (event.type === 'run.started') void keys?.start(event.run);
    if (event.type === 'run.ended') keys?.stop();
    view.onEvent(event);
  };
  return call({ onEvent, signal: stopSignal(), onChoice: (choice) => tell(renderChoice(choice)) }).finally(() => {
    keys?.stop();
    view.close();
  });
}

/** Shows a run to its ending. On a terminal it then asks what should follow, for as long as the user goes on. */
export async function runAndAskNext(project: Project, options: GlobalOptions, first: RunCall): Promise<number> {
  for (let call = first; ; ) {
    const result = await showRunning(call, isInteractive(options) && process.stderr.isTTY ? project : undefined);
    const code = await presentFinished(result, options);
    if (!isInteractive(options) || wasStopped() || result.apply) return code;
    const next = await (await import('./menu.ts')).askWhatNext(project, result, options);
    if (typeof next !== 'function') return next ?? code;
    call = next;
  }
}
