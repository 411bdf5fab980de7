import type { Approval } from '../../core/approvals.ts';
import { approvalsIn } from '../../services/receipts/receipt.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { receiptOfCommit } from '../../services/receipts/storage.ts';
import { fields, git } from '../../services/workspace/git.ts';

/**
 * The approvals that the commits' own runs were given. They do not count for a file that a commit without such a
 * receipt changed too, since nobody approved that part.
 */
export async function approvalsOnTheWay(
  root: string,
  commit: string,
  proved: Receipt | undefined,
): Promise<Approval[]> {
  // A check may cover several commits, and its approvals are for all of them together.
  const own = proved?.run ? proved : undefined;
  const approvals = own ? approvalsIn(own) : [];
  const unproved = new Set<string>();
  for (const one of (await git(root, ['rev-list', '--no-merges', `HEAD..${own?.base ?? commit}`])).match(/.+/g) ?? []) {
    const receipt = await receiptOfCommit(root, one);
    if (receipt?.run) approvals.push(...approvalsIn(receipt));
    else {
      const changed = await git(root, ['diff-tree', '-r', '--no-commit-id', '--name-only', '-z', one]);
      for (const file of fields(changed)) unproved.add(file);
    }
  }
  return approvals.filter(({ file }) => !unproved.has(file));
}
