import { editedAmong, type TestFile } from './changes/test-text.ts';
import type { Comparison } from './comparison.ts';

const SUBMODULE = '160000';

/** The files in which a test that the base has was edited. */
export async function findEditedTests({ base, candidate, changes, testChanges, seen }: Comparison): Promise<string[]> {
  const ofTests = new Set(testChanges.flatMap(({ role, paths }) => (role === 'test' ? paths : [])));
  if (!changes.some(({ before, after }) => before && after && ofTests.has(after.path))) return [];
  const files: TestFile[] = [];
  for (const { before, after } of changes) {
    if (!after || !ofTests.has(after.path) || [before?.mode, after.mode].includes(SUBMODULE)) continue;
    const [old, now] = await Promise.all([before ? base.tree.read(before.path) : '', candidate.tree.read(after.path)]);
    files.push({ path: after.path, old, now, isSeen: seen.has(after.path) });
  }
  return editedAmong(files);
}
