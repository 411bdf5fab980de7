// "Review my changes" is about a diff, which a checkout of HEAD does not show.
import { clip, firstLine } from '../../base/text/clip.ts';
import { UsageError } from '../../core/errors.ts';
import { readIntent } from '../../core/intent.ts';
import { findCheckBase } from '../../services/workspace/check-base.ts';
import { git } from '../../services/workspace/git.ts';
import { workAtHead } from '../../services/workspace/repository.ts';
import { withUncommitted } from '../../services/workspace/working-tree.ts';
import { strayDependencyNotices } from '../check/stray-dependencies.ts';
import type { StartPoint } from './start-point.ts';

const UNCOMMITTED = /\b(uncommitted|unstaged|staged|working (tree|copy|directory))\b/i;
const BRANCH = /\b(this|my|current) (current )?(branch|changes?|diff|pr|pull request)\b|\bsafe to merge\b/i;
const MAX_DIFF_CHARACTERS = 100_000;

export function namesOwnChanges(task: string): boolean {
  const opening = firstLine(task, 500);
  return readIntent(task).intent === 'review' && (UNCOMMITTED.test(opening) || BRANCH.test(opening));
}

/** For a review that names the user's own changes: a start that holds them, and the task with their diff. */
export async function reviewSubjectOf(
  root: string,
  task: string,
): Promise<(StartPoint & { task: string }) | undefined> {
  if (!namesOwnChanges(task)) return undefined;
  const isUncommitted = UNCOMMITTED.test(firstLine(task, 500));
  const head = await workAtHead(root);
  const base = isUncommitted ? { commit: head.commit, name: 'HEAD' } : await findCheckBase(root, 'HEAD');
  const work = await withUncommitted(root, head, 'Draft: uncommitted work');
  const diff = await git(root, ['diff-tree', '-p', '-M', base.commit, work.commit]);
  if (!diff) throw new UsageError(`There is nothing to review: your files are the same as in ${base.name}.`);
  const where = `The folder holds the change. This is its diff from ${base.name} ("git diff ${base.commit} HEAD"):`;
  return {
    work: { ...work, base: work.commit },
    task: `${task}\n\n${where}\n\n${clip(diff, MAX_DIFF_CHARACTERS)}`,
    notices: [
      `The review is of your changes since ${base.name}.`,
      ...(await strayDependencyNotices(root, head.commit, work.commit)),
    ],
  };
}
