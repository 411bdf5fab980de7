import { posix } from 'node:path';
import type { Approval } from '../../core/approvals.ts';
import type { Setback } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import { type Passed, rejected } from '../../core/outcome.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import { MergeQueue } from '../../orchestration/merge-queue/queue.ts';
import { mergeRequestOf } from '../../orchestration/merge-queue/request.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { loadSettings } from '../../services/config/load.ts';
import { approvalsIn } from '../../services/receipts/receipt.ts';
import { readReceipt, receiptOfCommit } from '../../services/receipts/storage.ts';
import { fields, git } from '../../services/workspace/git.ts';
import { currentBranch, isAncestor, workAt } from '../../services/workspace/repository.ts';
import type { Merged } from '../../steps/merge-request.ts';
import { faultOf } from '../../steps/step.ts';

export interface ApplyOptions extends Pick<Controls, 'signal' | 'onEvent'> {
  /** Changed test files and gates that the user approves now, by their paths in the repository. */
  approve?: string[];
}

/**
 * The approvals that the commits' own runs were given. They do not count for a file that a commit without such a
 * receipt changed too, since nobody approved that part.
 */
async function approvalsOnTheWay(root: string, commit: string): Promise<Approval[]> {
  const approvals: Approval[] = [];
  const unproved = new Set<string>();
  for (const one of (await git(root, ['rev-list', '--no-merges', `HEAD..${commit}`])).match(/.+/g) ?? []) {
    const receipt = await receiptOfCommit(root, one);
    if (receipt?.run) approvals.push(...approvalsIn(receipt));
    else {
      const changed = await git(root, ['diff-tree', '-r', '--no-commit-id', '--name-only', '-z', one]);
      for (const file of fields(changed)) unproved.add(file);
    }
  }
  return approvals.filter(({ file }) => !unproved.has(file));
}

/** The verified commit that a run's id or a branch's name stands for, or why there is none. */
async function sourceOf(project: Project, name: string): Promise<{ commit: string; label: string } | string> {
  const tip = project.runs.has(name) ? undefined : await workAt(project.root, `refs/heads/${name}`);
  if (tip) {
    const isVouched =
      (await readReceipt(project.root, tip.tree)) || (await isAncestor(project.root, tip.commit, 'HEAD'));
    return isVouched ? { commit: tip.commit, label: name } : `The tip of ${name} has no receipt.`;
  }
  const { id, status, commit, title } = project.runs.find(name);
  if (status === 'verified' && commit) return { commit, label: `"${title}"` };
  return `Run ${id} is ${status}, and only a verified commit is applied.`;
}

export async function branchToApplyTo(root: string): Promise<string> {
  const branch = await currentBranch(root);
  if (!branch) throw new UsageError('HEAD is detached. Switch to the branch that should get the change.');
  return branch;
}

/** Commits under the work that are not on this branch: dropped since, or from another branch. */
function strangersUnder(root: string, commit: string): Promise<string> {
  return git(root, [
    'log',
    '--oneline',
    '-5',
    '--no-merges',
    '--invert-grep',
    '--grep=^Hive-Run: ',
    `${commit}^@`,
    '^HEAD',
  ]);
}

/** Brings a verified run, or the loop's branch, onto the current branch, if it holds as one change from its tip. */
export async function apply(project: Project, name: string, options: ApplyOptions): Promise<Passed<Merged> | Setback> {
  const { root } = project;
  const branch = await branchToApplyTo(root);
  const source = await sourceOf(project, name);
  if (typeof source === 'string') return rejected('unproven', source);
  const { commit, label } = source;
  const strangers = await strangersUnder(root, commit);
  if (strangers) {
    const message = `It builds on commits that are not on ${branch} and that Hive did not make. Merge or cherry-pick it yourself.`;
    return rejected(
      'conflict',
      message,
      strangers.split('\n').map((line) => ({ message: line })),
    );
  }
  const given = (options.approve ?? []).map((file) => ({ file: posix.normalize(file) }));
  const request = mergeRequestOf(project, {
    branch,
    commit,
    message: `Merge ${label}`,
    approvals: [...given, ...(await approvalsOnTheWay(root, commit))],
    proved: await receiptOfCommit(root, commit),
    config: await loadSettings(root),
    signal: options.signal,
    onEvent: options.onEvent,
  });
  return new MergeQueue(project).merge(request).catch((error: unknown) => {
    options.signal?.throwIfAborted();
    return faultOf(error);
  });
}
