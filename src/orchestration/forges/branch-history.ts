// Hive replaces its own commits on a pull request's branch, and never anyone else's.

import { EnvironmentError } from '../../core/errors.ts';
import { authorFallback, git, tryGit } from '../../services/workspace/git.ts';
import { isAncestor, treeOf } from '../../services/workspace/repository.ts';
import type { Project } from '../project/project.ts';

export class ForeignCommitsError extends EnvironmentError {}

export function recordAsHives({ state }: Project, commit: string): void {
  state.set(`forge/pushed/${commit}`, true);
}

/** The commits up to `tip` that this clone's Hive did not make, and that none of `known` has in its history. A known one may be pruned. */
export async function foreignCommits({ root, state }: Project, tip: string, known: string[]): Promise<string[]> {
  const commits = await git(root, ['rev-list', '--ignore-missing', tip, '--not', ...known, '--']);
  return commits.split('\n').filter((commit) => commit && !state.get(`forge/pushed/${commit}`));
}

/**
 * A commit on top of `tip` with the run's files and message. The receipt is bound to the files, so it holds for this
 * commit too. The run's base becomes a second parent if the branch is behind it.
 */
export async function commitOnTop(
  { root }: Project,
  tip: string,
  run: { base: string; commit: string },
): Promise<string> {
  const messageOf = (commit: string): Promise<string> =>
    git(root, ['log', '-1', '--no-show-signature', '--format=%B', commit, '--']);
  const [message, tree] = await Promise.all([messageOf(run.commit), treeOf(root, run.commit)]);
  // An earlier try has pushed it already.
  if (tree === (await treeOf(root, tip)) && message === (await messageOf(tip))) return tip;
  const parents = (await isAncestor(root, run.base, tip)) ? [tip] : [tip, run.base];
  const signs = (await tryGit(root, ['config', '--bool', 'commit.gpgSign'])).stdout.trim() === 'true';
  const args = ['commit-tree', ...(signs ? ['-S'] : []), tree, ...parents.flatMap((parent) => ['-p', parent])];
  return git(root, args, { input: message, env: authorFallback() });
}
