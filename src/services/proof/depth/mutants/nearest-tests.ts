import type { Comparison } from '../../comparison.ts';
import type { Trials } from '../trials.ts';

/** With fewer test files, a run of some saves too little to pay for the second run that a survivor then needs. */
const FEWEST_FILES = 4;
/** Those of the runners that can leave files out. Go's own cache passes over packages that a change cannot affect. */
const SELECTABLE = /\.([cm]?[jt]sx?|py)$/;

/**
 * The test files that are most likely to notice a mutant: those that the change touches, and those that were the first
 * to run one of its statements. Undefined where they are most of the suite, or do not pass alone.
 */
export async function nearestTests(
  { candidate, testChanges, seen }: Comparison,
  reachedBy: string[],
  trials: Trials,
): Promise<string[] | undefined> {
  const all = [...seen].filter((file) => SELECTABLE.test(file) && candidate.tree.files.has(file));
  const near = all.filter((file) => reachedBy.includes(file) || testChanges.some((change) => change.file === file));
  if (all.length < FEWEST_FILES || near.length === 0 || near.length > all.length / 2) return undefined;
  return (await trials.run('the nearest tests', new Map(), 0, near)) === 'passed' ? near : undefined;
}
