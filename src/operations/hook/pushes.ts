// What a pre-push hook has to check.

import { receiptOfCommit } from '../../services/receipts/storage.ts';
import { findCheckBase } from '../../services/workspace/check-base.ts';
import { git } from '../../services/workspace/git.ts';
import { treeOf } from '../../services/workspace/repository.ts';
import type { CheckOptions } from '../check/options.ts';
import type { Project } from '../project.ts';

/** Git lists the pushes on stdin. The pre-commit framework reads that itself, and names one in variables. */
export function pushedCommits(input: string, env: NodeJS.ProcessEnv): string[] {
  const { PRE_COMMIT_TO_REF: named, PRE_COMMIT_REMOTE_BRANCH: branch = 'refs/heads/' } = env;
  const lines = named ? [['', named, branch]] : (input.match(/.+/g) ?? []).map((line) => line.split(' '));
  const commits = lines.flatMap(([, commit = '', target]) =>
    target?.startsWith('refs/heads/') && /[^0]/.test(commit) ? commit : [],
  );
  return [...new Set(commits)];
}

/** The newest commit in the push's history that some remote has already, if there is only one such. */
async function lastPushed(root: string, commit: string): Promise<string | undefined> {
  const listed = (await git(root, ['rev-list', '--boundary', commit, '--not', '--remotes'])).split('\n');
  if (listed[0] === '') return commit;
  const boundary = listed.flatMap((line) => line.match(/^-(\w+)/)?.[1] ?? []);
  const newest = boundary.length > 0 ? await git(root, ['merge-base', '--independent', ...boundary]) : '';
  // After a merge of the default branch, what that brought is no part of the change.
  return newest.includes('\n') ? (await findCheckBase(root, commit)).commit : newest || undefined;
}

/** How to check a push. Undefined if it brings no change, or has no history to compare with. */
export async function checkOfPush(
  { root }: Project,
  commit: string,
): Promise<Pick<CheckOptions, 'ref' | 'base' | 'approve'> | undefined> {
  const base = await lastPushed(root, commit);
  if (!base || (await treeOf(root, base)) === (await treeOf(root, commit))) return undefined;
  // Approvals are given with "hive check --approve", and stand in the receipts. A later edit ends one.
  const approve = new Set<string>();
  const edited = new Set<string>();
  for (const one of (await git(root, ['rev-list', `${base}..${commit}`])).split('\n')) {
    const receipt = await receiptOfCommit(root, one);
    for (const file of [...(receipt?.testChanges ?? []), ...(receipt?.approvedGaps ?? [])])
      if (!edited.has(file)) approve.add(file);
    for (const file of (await git(root, ['diff-tree', '-r', '-z', '--no-commit-id', '--name-only', one])).split('\0'))
      edited.add(file);
  }
  return { ref: commit, base, approve: [...approve] };
}
