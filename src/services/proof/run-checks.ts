import { realpath } from 'node:fs/promises';
import { SetupError, TimeoutError } from '../../core/errors.ts';
import { type Check, type CheckRun, runCheck } from './check.ts';
import type { CheckContext } from './context.ts';
import type { Trace } from './depth/lines/trace.ts';
import { type CheckFailure, failuresOf } from './failures.ts';
import { rememberDuration, usualMs } from './last-run.ts';
import { withProgress } from './progress.ts';
import type { Tree } from './tree.ts';
import type { Turn } from './turns.ts';

/** An agent's own run of the tests is not among the turns, and shows only in such an error. */
export const PORT_TAKEN = /EADDRINUSE|address already in use/i;

export type CheckedTree = Pick<Tree, 'commit' | 'files'>;

interface Options {
  trace?: Trace;
  onlyFiles?: string[];
}

function runInCheckout(
  context: CheckContext,
  checks: Check[],
  tree: CheckedTree,
  what: string,
  alone: boolean,
  { trace, onlyFiles }: Options,
): Promise<Turn<CheckRun[]>> {
  return context.withCheckout(tree.commit, async (directory) => {
    const location = { directory: await realpath(directory), files: tree.files };
    return context.inTurn(async () => {
      const runs: CheckRun[] = [];
      const traced = await trace?.start(location);
      for (const check of checks) {
        const text = `${check.run} on ${what}`;
        const run = await withProgress(context, text, onlyFiles ? undefined : usualMs(context, check), () =>
          context.timed(text, () => runCheck(context, check, location, { traced, onlyFiles })),
        );
        if (!onlyFiles) rememberDuration(context, check, run);
        runs.push(run);
      }
      return runs;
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
  options: Options = {},
): Promise<CheckRun[]> {
  const { trace } = options;
  const failuresIn = (runs: CheckRun[]): CheckFailure[] =>
    runs.flatMap((run) => (run.machineFault ? [] : failuresOf(run, context.settings.knownFailures)));
  const { result: first, overlapped } = await runInCheckout(context, checks, tree, what, false, options);
  const red = failuresIn(first);
  if (trace?.usedCopies && red.some(({ cause }) => cause !== 'test')) {
    trace.discard();
    return runChecks(context, checks, tree, `${what}, without marks`, { onlyFiles: options.onlyFiles });
  }
  if (!red.some(({ message }) => overlapped || PORT_TAKEN.test(message))) return first;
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
