// What can be read of a run beyond its result.
import type { RunResult } from '../../core/schemas/run.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { readReceipt } from '../../services/receipts/storage.ts';
import { workAt } from '../../services/workspace/repository.ts';
import type { Project } from '../project/project.ts';

/** The arguments with which git prints a run's change. */
export function diffArguments({ base, commit }: Pick<RunResult, 'base' | 'commit'>): string[] {
  return ['diff-tree', '-p', '-M', base, commit ?? base];
}

export async function receiptOf({ root }: Project, { id, status, commit }: RunResult): Promise<Receipt | null> {
  const work = status === 'verified' && commit ? await workAt(root, commit) : undefined;
  const receipt = work && (await readReceipt(root, work.tree, id));
  return receipt?.run === id ? receipt : null;
}
