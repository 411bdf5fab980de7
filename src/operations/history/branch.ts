import { UsageError } from '../../core/errors.ts';
import type { Incoming } from '../../core/schemas/change.ts';
import type { Project } from '../../orchestration/project/project.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { receiptOfCommit } from '../../services/receipts/storage.ts';
import { fields, git, tryGit } from '../../services/workspace/git.ts';
import { currentBranch, isAncestor, resolveCommit, treeOf } from '../../services/workspace/repository.ts';
import { changedFiles } from './changed-files.ts';

/** What a branch, such as the loop's, would bring onto the current one. */
export interface ShownBranch {
  branch: string;
  /** Its merge base with HEAD. */
  base: string;
  commit: string;
  /** Oldest first, without merges. `run` is null for a commit that Hive did not make. */
  commits: { commit: string; subject: string; run: string | null }[];
  receipt: Receipt | null;
}

/** The commits up to `commit` that the current branch lacks. One that was applied by a rebase is not among them. */
async function commitsUpTo(root: string, commit: string): Promise<ShownBranch['commits']> {
  const format = '--format=%H%n%s%n%(trailers:key=Hive-Run,valueonly)';
  const options = ['-z', '--reverse', '--no-merges', '--no-show-signature', '--right-only', '--cherry-pick', format];
  return fields(await git(root, ['log', ...options, `HEAD...${commit}`])).map((entry) => {
    const [one = '', subject = '', run] = entry.split('\n');
    return { commit: one, subject, run: run || null };
  });
}

/** Whether the current branch has a commit, or the copy of it that a rebase made. */
export async function isApplied(root: string, commit: string): Promise<boolean> {
  if (await isAncestor(root, commit, 'HEAD')) return true;
  const { code, stdout } = await tryGit(root, ['cherry', 'HEAD', commit]);
  return code === 0 && /^-/.test(stdout) && !/^\+/m.test(stdout);
}

/** Whether merging a commit would change no file of the current branch, as after a squash. */
export async function hasChange(root: string, commit: string): Promise<boolean> {
  const merged = await tryGit(root, ['merge-tree', '--write-tree', '--no-messages', 'HEAD', commit]);
  return merged.code === 0 && merged.stdout.trim() === (await treeOf(root, 'HEAD'));
}

/** Undefined if the name is a run's, or no branch's. */
export async function tipOf({ root, runs }: Project, branch?: string): Promise<string | undefined> {
  return (branch && !runs.has(branch) && (await resolveCommit(root, `refs/heads/${branch}`))) || undefined;
}

/** Undefined if the name is a run's, or no branch's. */
export async function showBranch(project: Project, branch?: string): Promise<ShownBranch | undefined> {
  const { root } = project;
  const commit = await tipOf(project, branch);
  if (!branch || !commit) return undefined;
  const base = await git(root, ['merge-base', 'HEAD', commit]);
  const commits = await commitsUpTo(root, commit);
  return { branch, base, commit, commits, receipt: (await receiptOfCommit(root, commit)) ?? null };
}

/** What applying a run or a branch would bring, which includes the work that it was started from. */
export async function previewApply(project: Project, name: string): Promise<Incoming> {
  const { root, runs } = project;
  const commit = (await tipOf(project, name)) ?? runs.find(name).commit;
  if (!commit) throw new UsageError(`Run ${name} has no commit.`);
  await requireCommit(root, commit);
  return {
    onto: (await currentBranch(root)) ?? null,
    commit,
    commits: await commitsUpTo(root, commit),
    files: await changedFiles(root, await git(root, ['merge-base', 'HEAD', commit]), commit),
  };
}

/** The branch on which the loop landed last, if it has commits that the current branch lacks. */
export async function unappliedWork(project: Project): Promise<{ branch: string; commits: number } | null> {
  const branch = project.runs.lastLandingBranch();
  const tip = await tipOf(project, branch);
  const commits = tip && (await resolveCommit(project.root, 'HEAD')) ? await commitsUpTo(project.root, tip) : [];
  return branch && commits.length > 0 ? { branch, commits: commits.length } : null;
}

export async function requireCommit(root: string, commit: string): Promise<void> {
  if (await resolveCommit(root, commit)) return;
  throw new UsageError(`The commit ${commit.slice(0, 8)} was cleaned: git no longer has it.`);
}
