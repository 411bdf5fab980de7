import { realpath } from 'node:fs/promises';
import { SetupError, TimeoutError } from '../../core/errors.ts';
import { type Check, type CheckRun, runCheck } from './check.ts';
import type { CheckContext } from './context.ts';
import type { Tree } from './tree.ts';

/** Runs every check, in order, in one clean checkout. `what` names the tree for a person. */
export function runChecks(
  context: CheckContext,
  checks: Check[],
  tree: Pick<Tree, 'commit' | 'files'>,
  what: string,
): Promise<CheckRun[]> {
  return context.withCheckout(tree.commit, async (directory) => {
    const location = { directory: await realpath(directory), files: tree.files };
    const runs: CheckRun[] = [];
    for (const check of checks) {
      context.activity(`${check.run} on ${what}`);
      runs.push(await runCheck(context, check, location));
    }
    return runs;
  });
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
