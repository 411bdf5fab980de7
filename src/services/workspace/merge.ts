import { EnvironmentError } from '../../core/errors.ts';
import { requireIdleBranch } from './busy-branch.ts';
import { authorFallback, fields, git, tryGit } from './git.ts';
import { isAncestor, treeOf } from './repository.ts';
import { withRollback } from './rollback.ts';

export type Merge = { tree: string; commit: string; isFastForward: boolean } | { tree: string; conflicts: string[] };

/** Merges without touching any checkout or branch. On a conflict the tree holds the markers. */
export async function merge(root: string, ours: string, theirs: string, message: string): Promise<Merge> {
  if (await isAncestor(root, ours, theirs))
    return { commit: theirs, tree: await treeOf(root, theirs), isFastForward: true };
  const [merged, signing] = await Promise.all([
    tryGit(root, ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]),
    tryGit(root, ['config', '--bool', 'commit.gpgSign']),
  ]);
  const [tree, ...conflicts] = fields(merged.stdout);
  if (!tree) throw new EnvironmentError(`Git could not merge (2.38 or later is needed): ${merged.stderr.trim()}`);
  if (merged.code !== 0) return { tree, conflicts };
  const sign = signing.stdout.trim() === 'true' ? ['-S'] : [];
  const options = { input: `${message}\n`, env: authorFallback() };
  const commit = await git(root, ['commit-tree', ...sign, tree, '-p', ours, '-p', theirs], options);
  return { tree, commit, isFastForward: false };
}

/** Moves a branch forward. Where it is checked out the files follow, unless that would overwrite uncommitted work. */
export async function advance(root: string, branch: string, from: string, to: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const listed = await git(root, ['for-each-ref', '--format=%(objectname) %(worktreepath)', ref]);
  const [, tip, checkout] = listed.match(/^(\S+) (.*)/) ?? [];
  requireIdleBranch(root, branch, checkout);
  if (tip !== from) throw new EnvironmentError(`${branch} moved while its merge was being checked. Try again.`);
  if (!checkout) return void (await git(root, ['update-ref', '-m', 'hive: land', ref, to, from]));
  const paths = fields(await git(root, ['diff-tree', '-r', '-z', '--name-only', from, to], { encoding: 'latin1' }));
  await withRollback(checkout, paths, () =>
    git(checkout, ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', to]),
  );
}
