import { realpath } from 'node:fs/promises';
import { SetupError } from '../core/errors.ts';
import { type Check, type CheckRun, runCheck } from './check.ts';
import type { Lab } from './lab.ts';
import type { Tree } from './tree.ts';

/** Runs every check, in order, in one clean checkout. `what` names the tree for a person. */
export function runChecks(
  lab: Lab,
  checks: Check[],
  tree: Pick<Tree, 'commit' | 'files'>,
  what: string,
): Promise<CheckRun[]> {
  return lab.withCheckout(tree.commit, async (directory) => {
    const site = { directory: await realpath(directory), files: tree.files };
    const runs: CheckRun[] = [];
    for (const check of checks) {
      lab.activity(`${check.run} on ${what}`);
      runs.push(await runCheck(lab, check, site));
    }
    return runs;
  });
}

export function orSetupError(runs: Promise<CheckRun[]>): Promise<CheckRun[] | SetupError> {
  return runs.catch((error: unknown) => {
    if (error instanceof SetupError) return error;
    throw error;
  });
}
