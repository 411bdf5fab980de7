import { authorFallback, git, tryGit } from './git.ts';
import { compareCommits } from './lacking.ts';
import type { Merge } from './merge.ts';
import { merge } from './merge.ts';
import { commitDraft, treeOf } from './repository.ts';

/**
 * Replays the commits that `theirs` adds onto `ours`, without touching any checkout or branch. Merges are left out, and
 * so is a commit that has a copy there or changes nothing.
 */
export async function rebase(root: string, ours: string, theirs: string): Promise<Merge> {
  let head = { commit: ours, tree: await treeOf(root, ours) };
  for (const { commit, parent } of (await compareCommits(root, ours, theirs)).lacking) {
    if (parent === head.commit) {
      head = { commit, tree: await treeOf(root, commit) };
      continue;
    }
    // Merging with a sibling of the commit makes its parent the merge base, which is what a cherry-pick does.
    const sibling = await commitDraft(root, head.tree, parent, 'rebase');
    const merged = await merge(root, sibling, commit, 'Rebase');
    if ('conflicts' in merged) return merged;
    if (merged.tree !== head.tree)
      head = { tree: merged.tree, commit: await copyCommit(root, commit, merged.tree, head.commit) };
  }
  return { ...head, isFastForward: head.commit === theirs };
}

/** A commit with the author and the message of `commit`. */
export async function copyCommit(root: string, commit: string, tree: string, parent: string): Promise<string> {
  const format = '--format=%an%x00%ae%x00%aI%x00%B';
  const [described, signing] = await Promise.all([
    git(root, ['log', '-1', '--no-show-signature', format, commit, '--']),
    tryGit(root, ['config', '--bool', 'commit.gpgSign']),
  ]);
  const [name = '', email = '', date = '', input] = described.split('\0');
  const env = { ...authorFallback(), GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
  const sign = signing.stdout.trim() === 'true' ? ['-S'] : [];
  return git(root, ['commit-tree', ...sign, tree, '-p', parent], { input, env });
}
