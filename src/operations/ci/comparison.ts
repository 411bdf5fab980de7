import { findCheckBase } from '../../services/workspace/check-base.ts';
import { fields, git } from '../../services/workspace/git.ts';

/** What a CI job checks. */
export interface Comparison {
  ref: string;
  base: string;
}

export interface Approval {
  /** The changed files that someone has approved. */
  approve: string[];
  approver?: string;
  /** Why an approval that was given does not count. */
  objection?: string;
}

export async function changedIn(root: string, { ref, base }: Comparison): Promise<string[]> {
  const { commit } = await findCheckBase(root, ref, base);
  return fields(await git(root, ['diff', '--name-only', '--no-renames', '-z', commit, ref]));
}

/** An agent that works with the author's token acts under the author's name, so this keeps it out too. */
export function objectionTo(approver: string, author: string, selfApproval = false): string | undefined {
  const isAuthor = approver.toLowerCase() === author.toLowerCase();
  return isAuthor && !selfApproval ? `${approver} is the author, so their approval does not count.` : undefined;
}
