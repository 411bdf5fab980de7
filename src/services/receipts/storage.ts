import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { git, tryGit } from '../workspace/git.ts';
import { type Receipt, receiptSchema } from './receipt.ts';

/** Named by tree, so that a receipt survives a reworded or squashed commit, and no changed file. */
export function receiptRef(tree: string): string {
  return `refs/hive/receipts/${tree}`;
}

export async function writeReceipt(root: string, receipt: Receipt): Promise<void> {
  const blob = await git(root, ['hash-object', '-w', '--stdin'], { input: `${JSON.stringify(receipt, null, 2)}\n` });
  await git(root, ['-c', 'core.filesRefLockTimeout=5000', 'update-ref', receiptRef(receipt.tree), blob]);
}

/** Throws for one that is damaged, or that belongs to another tree. */
export async function readReceipt(root: string, tree: string): Promise<Receipt | undefined> {
  const { code, stdout } = await tryGit(root, ['cat-file', 'blob', receiptRef(tree)]);
  if (code !== 0) return undefined;
  try {
    return receiptSchema.extend({ tree: z.literal(tree) }).parse(JSON.parse(stdout));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${receiptRef(tree)} is not a receipt for that tree: ${cause}`);
  }
}

/** A clone does not bring receipts along, so a missing one is asked for at each remote. */
export async function fetchReceipt(root: string, tree: string): Promise<Receipt | undefined> {
  let receipt = await readReceipt(root, tree);
  const remotes = receipt ? [] : (await git(root, ['remote'])).split('\n').filter(Boolean);
  for (const remote of remotes) {
    const refspec = `${receiptRef(tree)}:${receiptRef(tree)}`;
    await tryGit(root, ['fetch', '--quiet', '--no-tags', remote, refspec], { env: { GIT_TERMINAL_PROMPT: '0' } });
    receipt = await readReceipt(root, tree);
    if (receipt) break;
  }
  return receipt;
}
