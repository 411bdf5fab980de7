import { posix } from 'node:path';
import type { Comparison } from '../comparison.ts';
import { isWorthSelecting, SELECTABLE, testFilesOf } from '../partial/run.ts';
import type { CodeFile } from './changed-code.ts';

/** `parse` for parse.ts, parse.test.ts and test_parse.py. */
function subjectOf(path: string): string {
  return posix.parse(path).name.replace(/^tests?[_-]|[._-](tests?|spec)$/, '');
}

/**
 * The test files that are most likely to run the changed code: those that the change touches, those named after a
 * changed file, and those that were the first to run one of its statements. Undefined where they are most of the suite.
 */
export function nearestTests(
  { candidate, testChanges }: Comparison,
  code: CodeFile[],
  reachedBy: string[],
): string[] | undefined {
  const subjects = code.map(({ path }) => subjectOf(path));
  const isNear = (file: string): boolean =>
    reachedBy.includes(file) ||
    subjects.includes(subjectOf(file)) ||
    testChanges.some((change) => change.file === file);
  const all = [...testFilesOf(candidate.runs)].filter(
    (file) => SELECTABLE.test(file) && candidate.tree.files.has(file),
  );
  const files = all.filter(isNear);
  return files.length > 0 && isWorthSelecting({ files, whole: candidate.runs }) ? files : undefined;
}
