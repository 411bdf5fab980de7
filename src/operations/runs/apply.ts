import type { Setback } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import { type Passed, rejected } from '../../core/outcome.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import { type Joined, join } from '../../orchestration/merge-queue/join.ts';
import type { Project } from '../../orchestration/project.ts';
import { loadSettings } from '../../services/config/load.ts';
import { readReceipt } from '../../services/receipts/storage.ts';
import { git } from '../../services/workspace/git.ts';
import { currentBranch, isAncestor, workAt } from '../../services/workspace/repository.ts';
import { faultOf } from '../../steps/step.ts';

async function approvedBetween(root: string, commit: string): Promise<string[]> {
  const approved: string[] = [];
  for (const tree of (await git(root, ['log', '--format=%T', `HEAD..${commit}`])).split('\n')) {
    approved.push(...((await readReceipt(root, tree))?.testChanges ?? []));
  }
  return approved;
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

/** Brings a verified run, or the loop's branch, onto the current branch. */
export async function apply(project: Project, name: string, controls: Controls): Promise<Passed<Joined> | Setback> {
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
  const config = await loadSettings(root);
  const approved = (): Promise<string[]> => approvedBetween(root, commit);
  return join(project, { ...controls, branch, commit, config, approved, message: `Merge ${label}` }).catch(
    (error: unknown) => {
      controls.signal?.throwIfAborted();
      return faultOf(error);
    },
  );
}
