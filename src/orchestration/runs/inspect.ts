import type { RunResult } from '../../core/schemas/run.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { readReceipt } from '../../services/receipts/storage.ts';
import { workAt } from '../../services/workspace/repository.ts';
import type { Project } from '../project/project.ts';

export async function receiptOf({ root }: Project, { id, status, commit }: RunResult): Promise<Receipt | null> {
  const work = (status === 'verified' || status === 'checked') && commit ? await workAt(root, commit) : undefined;
  const receipt = work && (await readReceipt(root, work.tree, id));
  return receipt?.run === id ? receipt : null;
}
