import { ranked } from '../../core/attention.ts';
import { UsageError } from '../../core/errors.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { Incoming, IncomingCommit } from '../../core/schemas/change.ts';
import type { Project } from '../../orchestration/project/project.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { receiptOfCommit } from '../../services/receipts/storage.ts';
import { changedFiles } from '../../services/workspace/changed-files.ts';
import { git, tryGit } from '../../services/workspace/git.ts';
import { compareCommits } from '../../services/workspace/lacking.ts';
import { merge } from '../../services/workspace/merge.ts';
import { currentBranch, isAncestor, resolveCommit, treeOf } from '../../services/workspace/repository.ts';
import { briefsOfCommits } from './commit-briefs.ts';

/** What a branch, such as the loop's, would bring onto the current one. */
export interface ShownBranch {
  branch: string;
  /** What it is compared with. */
  base: string;
  commit: string;
  /** Oldest first, without merges. */
  commits: IncomingCommit[];
  /** Of all the commits. */
  attention: Attention[];
  receipt: Receipt | null;
}

/** Whether the current branch has a commit, or the copy of it that a rebase made. */
export async function isApplied(root: string, commit: string): Promise<boolean> {
  if (await isAncestor(root, commit, 'HEAD')) return true;
  if (!(await resolveCommit(root, commit))) return false;
  const { lacking, copied } = await compareCommits(root, 'HEAD', commit);
  return lacking.length === 0 && copied.length > 0;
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

/** What `commit` is compared with to show what it would bring: its merge base with HEAD, and what was copied from it. */
export async function baseOfIncoming(root: string, commit: string): Promise<string> {
  const [base, { copied }] = await Promise.all([
    git(root, ['merge-base', 'HEAD', commit]),
    compareCommits(root, 'HEAD', commit),
  ]);
  let head = base;
  for (const one of copied) {
    const merged = await merge(root, head, one.commit, 'Applied');
    if ('conflicts' in merged) return base;
    head = merged.commit;
  }
  return head;
}

async function incomingOf(root: string, commit: string): Promise<Omit<Incoming, 'onto'> & { base: string }> {
  const [base, { lacking }] = await Promise.all([baseOfIncoming(root, commit), compareCommits(root, 'HEAD', commit)]);
  const files = await changedFiles(root, base, commit);
  return { base, commit, files, commits: await briefsOfCommits(root, lacking, commit) };
}

/** Undefined if the name is a run's, or no branch's. */
export async function showBranch(project: Project, branch?: string): Promise<ShownBranch | undefined> {
  const { root } = project;
  const commit = await tipOf(project, branch);
  if (!branch || !commit) return undefined;
  const { base, commits } = await incomingOf(root, commit);
  const attention = ranked(commits.flatMap((one) => one.attention));
  return { branch, base, commit, commits, attention, receipt: (await receiptOfCommit(root, commit)) ?? null };
}

/** What applying a run or a branch would bring, which includes the work that it was started from. */
export async function previewApply(project: Project, name: string): Promise<Incoming> {
  const { root, runs } = project;
  const commit = (await tipOf(project, name)) ?? runs.find(name).commit;
  if (!commit) throw new UsageError(`Run ${name} has no commit.`, { inTerminal: `See why with: hive show ${name}` });
  await requireCommit(root, commit);
  return { onto: (await currentBranch(root)) ?? null, ...(await incomingOf(root, commit)) };
}

/** The branch on which the loop landed last, if it has commits that the current branch lacks. */
export async function unappliedWork(project: Project): Promise<{ branch: string; commits: number } | null> {
  const branch = project.runs.lastLandingBranch();
  const tip = await tipOf(project, branch);
  if (!branch || !tip || !(await resolveCommit(project.root, 'HEAD'))) return null;
  const { lacking } = await compareCommits(project.root, 'HEAD', tip);
  return lacking.length > 0 ? { branch, commits: lacking.length } : null;
}

export async function requireCommit(root: string, commit: string): Promise<void> {
  if (await resolveCommit(root, commit)) return;
  throw new UsageError(`The commit ${commit.slice(0, 8)} was cleaned: git no longer has it.`);
}
