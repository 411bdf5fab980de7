import type { Setback } from '../../core/engine.ts';
import { EnvironmentError, UsageError } from '../../core/errors.ts';
import { type Passed, passed, rejected } from '../../core/outcome.ts';
import type { Finding } from '../../core/schemas/finding.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import { MergeQueue } from '../../orchestration/merge-queue/queue.ts';
import { mergeRequestOf } from '../../orchestration/merge-queue/request.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { loadSettings } from '../../services/config/load.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { DEFAULTS } from '../../services/config/schema.ts';
import { readReceipt, receiptOfCommit } from '../../services/receipts/storage.ts';
import { requireIdleBranch } from '../../services/workspace/busy-branch.ts';
import { droppedWork } from '../../services/workspace/dropped-work.ts';
import { git } from '../../services/workspace/git.ts';
import { compareCommits } from '../../services/workspace/lacking.ts';
import { updateFiles } from '../../services/workspace/overwrite.ts';
import { copyCommit } from '../../services/workspace/rebase.ts';
import { isAncestor, resolveCommit, treeOf, workAt, workAtHead } from '../../services/workspace/repository.ts';
import { PartlyChangedError } from '../../services/workspace/rollback.ts';
import { editedPaths } from '../../services/workspace/working-tree.ts';
import type { Merged, MergeRequest } from '../../steps/merge-request.ts';
import { faultOf } from '../../steps/step.ts';
import { approvedPaths } from '../approved-paths.ts';
import { isApplied } from '../history/branch.ts';
import { appliedFollowUp } from '../history/follow-ups.ts';
import type { RefusedChange } from '../refusal.ts';
import { refusalOf } from '../refusal.ts';
import { branchToApplyTo } from './apply-target.ts';
import { approvalsOnTheWay } from './approvals.ts';

export interface ApplyOptions extends Pick<Controls, 'signal' | 'onEvent'> {
  /** Changed test files and gates that the user approves now, by their paths in the repository. */
  approve?: string[];
  /** Files in which the user gives up uncommitted work that the executor removed, by their paths in the repository. */
  discard?: string[];
  /** Replays the commits on the branch instead of merging them. */
  rebase?: boolean;
  /** Leaves the change staged, and the branch where it is. */
  noCommit?: boolean;
  /** The commit that the user looked at. If the run or branch is at another, nothing is applied. */
  commit?: string;
  /** The branch that the user saw as the current one. If they are on another, nothing is applied. */
  onto?: string;
}

/** `kept` lists the files whose uncommitted work the executor removed, and which stay as the user has them. */
export type Applied =
  ({ applied: true; staged?: true; kept?: string[] } & Merged) | ({ applied: false } & RefusedChange);

interface Source extends Pick<RunSpec, 'uncommitted'> {
  commit: string;
  label: string;
  /** The newest commit that its proof takes for granted. */
  base: string;
  run?: string;
}

/**
 * A follow-up to a check is one commit with the user's own work in it, which would conflict with that work on their
 * branch. There, only what it adds is applied.
 */
async function onTopOf(root: string, own: string, commit: string): Promise<string> {
  const [head, tree, hasOwn] = await Promise.all([
    workAtHead(root),
    treeOf(root, commit),
    isAncestor(root, own, 'HEAD'),
  ]);
  if (!hasOwn) return commit;
  return head.tree === tree ? head.commit : copyCommit(root, commit, tree, own);
}

/** The proved commit that a run's id or a branch's name stands for, or why there is none. */
async function sourceOf(project: Project, name: string): Promise<Source | string> {
  const tip = project.runs.has(name) ? undefined : await workAt(project.root, `refs/heads/${name}`);
  if (tip) {
    const receipt = await receiptOfCommit(project.root, tip.commit);
    if (!receipt && !(await isAncestor(project.root, tip.commit, 'HEAD'))) return `The tip of ${name} has no receipt.`;
    return { commit: tip.commit, label: name, base: receipt?.run ? receipt.base : `${tip.commit}^@` };
  }
  const result = project.runs.find(name);
  const { id, status, base, commit, title } = result;
  if (!commit || (status !== 'verified' && status !== 'checked')) {
    return `Run ${id} is ${status}, and only a verified or checked commit is applied.`;
  }
  const later = (await isApplied(project.root, commit)) ? undefined : await appliedFollowUp(project, result);
  if (later) return `Your branch has run ${later}, which follows this one up. This run would undo what that changed.`;
  const { subject = title, uncommitted, includes, thread } = project.runs.spec(id);
  return {
    commit: thread && includes ? await onTopOf(project.root, includes, commit) : commit,
    label: `"${subject}"`,
    base,
    run: id,
    uncommitted,
  };
}

/** Commits under the work that Hive did not make and that are not on this branch: dropped since, or from another. */
async function foreignCommits(root: string, { base }: Source): Promise<Finding[]> {
  const filter = ['--no-merges', '--invert-grep', '--grep=^Hive-Run: '];
  const listed = await git(root, ['log', '--oneline', '-5', ...filter, base, '^HEAD']);
  return (listed.match(/.+/g) ?? []).map((message) => ({ message }));
}

/** The uncommitted work that the executor threw away, and that the user has not given up. */
async function workToKeep(project: Project, { uncommitted, commit }: Source, discard?: string[]): Promise<string[]> {
  if (!uncommitted) return [];
  const givenUp = approvedPaths(project, DEFAULTS, discard);
  const dropped = await droppedWork(project.root, { base: 'HEAD', uncommitted, result: commit });
  const edited = await editedPaths(project.root);
  return dropped.filter((path) => edited.has(path) && !givenUp.includes(path));
}

/** How the user's checkout gets the change where a plain fast-forward will not do. */
function advanceOf(
  root: string,
  branch: string,
  { uncommitted }: Source,
  kept: string[],
  noCommit?: boolean,
): MergeRequest['advance'] {
  if (!uncommitted && !noCommit) return undefined;
  return async (from, to) => {
    requireIdleBranch(root, branch, root);
    if ((await resolveCommit(root, 'HEAD')) !== from) throw new EnvironmentError('HEAD moved meanwhile. Try again.');
    const move = (): Promise<string> =>
      git(root, ['update-ref', '-m', 'hive: apply', `refs/heads/${branch}`, to, from]);
    await updateFiles(root, { from, to, replaces: uncommitted, spared: kept, finish: noCommit ? undefined : move });
  };
}

async function mergeOnto(
  project: Project,
  name: string,
  options: ApplyOptions,
): Promise<Passed<Merged & { kept?: string[] }> | Setback> {
  const { root } = project;
  const { signal, onEvent } = options;
  const branch = await branchToApplyTo(root, options.onto);
  const source = await sourceOf(project, name);
  if (typeof source === 'string') return rejected('unproven', source);
  if (options.commit && options.commit !== source.commit) {
    throw new UsageError(
      `${name} is at ${source.commit.slice(0, 8)}, which is not the commit that you saw. Look again.`,
    );
  }
  const foreign = await foreignCommits(root, source);
  if (foreign.length > 0) {
    const message = `It builds on commits that are not on ${branch} and that Hive did not make. Merge or cherry-pick it yourself.`;
    return rejected('conflict', message, foreign);
  }
  const { commit, label, run } = source;
  const { lacking, copied } = await compareCommits(root, 'HEAD', commit);
  if (copied.length > 0 && lacking.length === 0)
    return passed({ tip: await git(root, ['rev-parse', 'HEAD']), how: 'already there' });
  // A merge would bring the originals of the copies along.
  const rebase = options.rebase || copied.length > 0;
  const config = await loadSettings(root);
  const given = approvedPaths(project, config, options.approve).map((file) => ({ file }));
  const proved = await (run ? readReceipt(root, await treeOf(root, commit), run) : receiptOfCommit(root, commit));
  const approvals = [...given, ...(await approvalsOnTheWay(root, commit, proved))];
  const kept = await workToKeep(project, source, options.discard);
  const advance = advanceOf(root, branch, source, kept, options.noCommit);
  const request = { branch, commit, message: `Merge ${label}`, approvals, proved, rebase, advance };
  return new MergeQueue(project)
    .merge(mergeRequestOf(project, { ...request, config, signal, onEvent }))
    .then((outcome) => (outcome.outcome === 'passed' && kept.length > 0 ? passed({ ...outcome.value, kept }) : outcome))
    .catch((error: unknown) => {
      if (error instanceof PartlyChangedError) throw error;
      signal?.throwIfAborted();
      return faultOf(error);
    });
}

/** Brings a proved run, or the loop's branch, onto the current branch, if all of it holds as one change from there. */
export async function applyRun(project: Project, name: string, options: ApplyOptions): Promise<Applied> {
  const outcome = await mergeOnto(project, name, options);
  if (outcome.outcome !== 'passed') return { applied: false, ...refusalOf(outcome) };
  const isStaged = options.noCommit && outcome.value.how !== 'already there';
  if (!isStaged) return { applied: true, ...outcome.value };
  return { applied: true, ...outcome.value, tip: await git(project.root, ['rev-parse', 'HEAD']), staged: true };
}
