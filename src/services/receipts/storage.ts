import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { git, tryGit } from '../workspace/git.ts';
import { type Receipt, receiptSchema } from './schema.ts';

/** Named by tree, so that a receipt survives a reworded or squashed commit, and no changed file. */
function treeRef(tree: string): string {
  return `refs/hive/receipts/${tree}`;
}

function runRef(run: string): string {
  return `refs/hive/receipts/runs/${run}`;
}

/** The refs that may hold a tree's receipt, the run's own first. A run of format 1 has only the tree's. */
export function receiptRefs(tree: string, run?: string | null): string[] {
  return [...(run ? [runRef(run)] : []), treeRef(tree)];
}

/** The tree's ref keeps its first reviewed receipt, which may be the only copy of a run of format 1. */
export async function writeReceipt(root: string, receipt: Receipt): Promise<void> {
  const blob = await git(root, ['hash-object', '-w', '--stdin'], { input: `${JSON.stringify(receipt, null, 2)}\n` });
  const update = ['-c', 'core.filesRefLockTimeout=5000', 'update-ref'];
  const [created] = await Promise.all([
    tryGit(root, [...update, treeRef(receipt.tree), blob, '']),
    receipt.run && git(root, [...update, runRef(receipt.run), blob]),
  ]);
  if (created.code === 0) return;
  const earlier = await readReceipt(root, receipt.tree).catch(() => undefined);
  if (!earlier?.reviews.length) await git(root, [...update, treeRef(receipt.tree), blob]);
}

async function readRef(root: string, ref: string): Promise<Receipt | undefined> {
  const { code, stdout } = await tryGit(root, ['cat-file', 'blob', ref]);
  if (code !== 0) return undefined;
  try {
    return receiptSchema.parse(JSON.parse(stdout));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${ref} is not a receipt for that tree: ${cause}`);
  }
}

/** The run's receipt for the tree, else the tree's first. Throws for one that is damaged or bound to another tree. */
export async function readReceipt(root: string, tree: string, run?: string): Promise<Receipt | undefined> {
  const own = run && (await readRef(root, runRef(run)));
  if (own && own.tree === tree) return own;
  const first = await readRef(root, treeRef(tree));
  if (first && first.tree !== tree) {
    throw new Error(`${treeRef(tree)} is not a receipt for that tree: it is bound to ${first.tree}`);
  }
  return first;
}

/** The tree of a commit, and the run that its trailer names. */
async function bindingOf(root: string, commit: string): Promise<{ tree: string; run?: string }> {
  const format = '--format=%T %(trailers:key=Hive-Run,valueonly)';
  const [tree = '', run] = (await git(root, ['log', '-1', '--no-show-signature', format, commit, '--'])).split(/\s+/);
  return { tree, run: run?.match(/^[a-z\d]+$/)?.[0] };
}

export async function receiptOfCommit(root: string, commit: string): Promise<Receipt | undefined> {
  const { tree, run } = await bindingOf(root, commit);
  return readReceipt(root, tree, run);
}

/** A clone does not bring receipts along, so a missing one is asked for at each remote. */
export async function fetchReceipt(root: string, commit: string): Promise<Receipt | undefined> {
  const { tree, run } = await bindingOf(root, commit);
  let receipt = await readReceipt(root, tree, run);
  const remotes = receipt ? [] : (await git(root, ['remote'])).split('\n').filter(Boolean);
  for (const [remote, ref] of remotes.flatMap((one) => receiptRefs(tree, run).map((name) => [one, name] as const))) {
    await tryGit(root, ['fetch', '--quiet', '--no-tags', remote, `${ref}:${ref}`], {
      env: { GIT_TERMINAL_PROMPT: '0' },
    });
    receipt = await readReceipt(root, tree, run);
    if (receipt) break;
  }
  return receipt;
}
