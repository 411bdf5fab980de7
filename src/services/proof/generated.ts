import { identityOf } from '../ecosystems/inventory.ts';
import type { Comparison } from './comparison.ts';
import type { Loss } from './lost.ts';

/**
 * Whether a lost test was made from the code, as one for each entry of a table is: its title is not written in its
 * file, it is gone and not skipped, and the file still runs other tests to their end.
 */
export async function wasGenerated({ base, candidate }: Comparison, loss: Loss): Promise<boolean> {
  const isLost = (test: { file: string; name: string }): boolean => identityOf(test) === identityOf(loss);
  const old = base.runs.flatMap((run) => run.inventory?.tests ?? []).find(isLost);
  const now = candidate.runs.flatMap((run) => run.inventory?.tests ?? []).filter(({ file }) => file === loss.file);
  const isCutShort = candidate.runs.some((run) => run.inventory?.cutShort.some(({ file }) => file === loss.file));
  if (!old || old.name === old.file || isCutShort || now.some(isLost)) return false;
  if (!now.some(({ status, name }) => status === 'passed' && name !== loss.file)) return false;
  const source = await base.tree.read(loss.file);
  return source !== '' && !source.includes(old.title);
}
