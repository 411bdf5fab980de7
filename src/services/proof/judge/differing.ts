// The test files whose results may differ when test changes are taken back or brought to the base.
import type { TestChange } from '../classify.ts';
import { type Observation, type Selection, testFilesOf } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { isUsedIn, seenToReach, selectFewFiles } from './selection.ts';

function resultsByFile({ runs }: Observation): Map<string, string> {
  const results = new Map<string, string[]>();
  for (const { name: check, inventory } of runs) {
    const tests = (inventory?.tests ?? []).map(({ file, name, status }) => [file, `${check} ${status} ${name}`]);
    const problems = [...(inventory?.broken ?? []), ...(inventory?.cutShort ?? [])].map(({ file }) => [file, check]);
    for (const [file = '', result = ''] of [...tests, ...problems])
      (results.get(file) ?? results.set(file, []).get(file))?.push(result);
  }
  return new Map([...results].map(([file, all]) => [file, all.sort().join('\0')]));
}

/** Test files that changed, use a changed one, have other results on the base, or are in `more`. Undefined if all must run. */
export function selectDiffering(
  { base, candidate }: Comparison,
  changes: TestChange[],
  more: string[] = [],
): Selection | undefined {
  if (
    base.runs.length === 0 ||
    base.runs.some((run) => run.machineFault) ||
    changes.some(({ side }) => side !== 'test')
  )
    return undefined;
  const testFiles = testFilesOf([...base.runs, ...candidate.runs]);
  const paths = changes.flatMap((change) => change.paths);
  const used = paths.filter((path) => isUsedIn(base, path) || isUsedIn(candidate, path));
  if (!paths.every((path) => testFiles.has(path) || used.includes(path))) return undefined;
  const [before, after] = [resultsByFile(base), resultsByFile(candidate)];
  const differing = [...testFiles].filter((file) => before.get(file) !== after.get(file));
  const users = [...seenToReach(base, used), ...seenToReach(candidate, used)];
  return selectFewFiles(candidate, [...paths.filter((path) => testFiles.has(path)), ...users, ...differing, ...more]);
}
