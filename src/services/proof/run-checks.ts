import { realpath } from 'node:fs/promises';
import { SetupError, TimeoutError } from '../../core/errors.ts';
import type { CheckLocation } from '../ecosystems/location.ts';
import type { Tree } from '../source/tree.ts';
import { type Check, type CheckRun, type RunOptions, runCheck } from './check.ts';
import type { CheckContext } from './context.ts';
import type { Trace } from './depth/lines/trace.ts';
import { type CheckFailure, failuresOf } from './failures.ts';
import { rememberDuration, usualMs } from './last-run.ts';
import { withProgress } from './progress.ts';
import type { Turn } from './turns.ts';

/** An agent's own run of the tests is not among the turns, and shows only in such an error. */
export const PORT_TAKEN = /EADDRINUSE|address already in use/i;

export type CheckedTree = Pick<Tree, 'commit' | 'files'>;

export interface RunsOptions {
  trace?: Trace;
  onlyFiles?: string[];
  /** Only a green result is of use, so a red one is not confirmed. */
  isTentative?: boolean;
}

async function runEach(
  context: CheckContext,
  checks: Check[],
  location: CheckLocation,
  what: string,
  options: RunOptions,
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  for (const check of checks) {
    const text = `${check.run} on ${what}`;
    const run = await withProgress(context, text, options.onlyFiles ? undefined : usualMs(context, check), () =>
      context.timed(text, () => runCheck(context, check, location, options)),
    );
    if (!options.onlyFiles) rememberDuration(context, check, run);
    runs.push(run);
  }
  return runs;
}

function runInCheckout(
  context: CheckContext,
  checks: Check[],
  tree: CheckedTree,
  what: string,
  alone: boolean,
  { trace, onlyFiles }: RunsOptions,
): Promise<Turn<CheckRun[]>> {
  return context.withCheckout(tree.commit, async (directory) => {
    const location = { directory: await realpath(directory), files: tree.files };
    return context.inTurn(async () => {
      const traced = await trace?.start(location);
      const run = (): Promise<CheckRun[]> => runEach(context, checks, location, what, { traced, onlyFiles });
      // The whole run is the verdict, so its files stay as they are.
      return trace && onlyFiles ? trace.withMarkedFiles(location, run) : run();
    }, alone);
  });
}

/**
 * Runs every check, in order, in one clean checkout. `what` names the tree for a person. A red result that may come
 * from a port or database shared with another run does not count, and all is run again alone.
 */
export async function runChecks(
  context: CheckContext,
  checks: Check[],
  tree: CheckedTree,
  what: string,
  options: RunsOptions = {},
): Promise<CheckRun[]> {
  const { trace, onlyFiles, isTentative } = options;
  function failuresOfRun(run: CheckRun): CheckFailure[] {
    // A run of some files may well miss a coverage threshold.
    const badExit = run.badExit && !(onlyFiles && run.inventory?.tests.length);
    return run.machineFault ? [] : failuresOf({ ...run, badExit }, context.settings.knownFailures);
  }
  const failuresIn = (runs: CheckRun[]): CheckFailure[] => runs.flatMap(failuresOfRun);
  const { result: first, overlapped } = await runInCheckout(context, checks, tree, what, false, options);
  const red = failuresIn(first);
  if (trace?.mayHaveCaused(red)) {
    trace.discard();
    return runChecks(context, checks, tree, `${what}, without marks`, { onlyFiles });
  }
  if (isTentative || !red.some(({ message }) => overlapped || PORT_TAKEN.test(message))) return first;
  const { result: second } = await runInCheckout(context, checks, tree, `${what}, alone`, true, options);
  const stillRed = new Set(failuresIn(second).map(({ name }) => name));
  const recovered = red.map(({ name }) => name).filter((name) => !stillRed.has(name));
  if (recovered.length > 0) context.onCollision(recovered);
  return second;
}

/** Reports a check that times out as killed. This is for the base's code, whose hang may be what the change fixes. */
export function withTimeoutsAsKills(context: CheckContext): CheckContext {
  const run: CheckContext['run'] = (job) =>
    context.run(job).catch((error: unknown) => {
      if (!(error instanceof TimeoutError)) throw error;
      return { code: null, signal: 'SIGKILL', tail: error.message, stderrTail: '' };
    });
  return { ...context, run };
}

export function orSetupError<Result>(runs: Promise<Result>): Promise<Result | SetupError> {
  return runs.catch((error: unknown) => {
    if (error instanceof SetupError) return error;
    throw error;
  });
}
