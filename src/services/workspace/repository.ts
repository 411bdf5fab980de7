import { existsSync, readdirSync, statSync } from 'node:fs';
import { UsageError } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import { git, HIVE_IDENTITY, tryGit } from './git.ts';
import { poolFolderOf } from './location.ts';

export const OUTSIDE_GIT_ADVICE =
  'Go to the folder of your project. If it is new, run "git init" there and commit your files.';

export interface Repository {
  /** The user's checkout. */
  root: string;
  /** Shared by all linked worktrees. */
  gitFolder: string;
  hooksFolder: string;
  /** Where Hive keeps its checkouts of this repository. */
  poolFolder: string;
}

export function isEmptyFolder(folder: string): boolean {
  return existsSync(folder) && statSync(folder).isDirectory() && readdirSync(folder).every((n) => n === '.DS_Store');
}

export async function findRepository(folder: string): Promise<Repository | undefined> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${folder} is not a folder. Correct the path.`);
  const query = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir', '--git-path', 'hooks'];
  const { code, stdout, stderr } = await tryGit(folder, query, { withHooks: true });
  if (stderr.includes('not a git repository')) return undefined;
  const [root, gitFolder, hooksFolder] = stdout.split('\n');
  if (code !== 0 || !root || !gitFolder || !hooksFolder) throw new UsageError(`Cannot use ${folder}: ${stderr.trim()}`);
  return { root, gitFolder, hooksFolder, poolFolder: poolFolderOf(gitFolder) };
}

export async function resolveCommit(root: string, name: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(root, ['rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`]);
  return code === 0 ? stdout.trim() : undefined;
}

export function treeOf(root: string, commit: string): Promise<string> {
  return git(root, ['rev-parse', `${commit}^{tree}`]);
}

export async function isAncestor(root: string, ancestor: string, commit: string): Promise<boolean> {
  return (await tryGit(root, ['merge-base', '--is-ancestor', ancestor, commit])).code === 0;
}

/** The work before anything is done to a commit, or undefined if there is no such commit. */
export async function workAt(root: string, name: string): Promise<Work | undefined> {
  const { code, stdout } = await tryGit(root, ['rev-parse', `${name}^{commit}`, `${name}^{tree}`]);
  const [commit, tree] = stdout.split('\n');
  return code === 0 && commit && tree ? { base: commit, commit, tree, offer: 'draft', reply: '' } : undefined;
}

/** The work at the user's HEAD. A repository that holds nothing at all gets an empty first commit. */
export async function workAtHead(root: string): Promise<Work> {
  const [work, inTheWay] = await Promise.all([workAt(root, 'HEAD'), resolveCommit(root, 'refs/heads/hive')]);
  if (inTheWay) throw new UsageError('Git cannot keep the branches hive/… beside your branch "hive". Rename it first.');
  if (work) return work;
  if (await git(root, ['ls-files', '--cached', '--others', '--exclude-standard', '--', ':!hive.yaml'])) {
    throw new UsageError('This repository has no commit yet, and Hive works from commits. Commit your files first.');
  }
  const tree = await git(root, ['mktree']);
  const commit = await git(root, ['commit-tree', tree, '-m', 'Start the project'], { env: HIVE_IDENTITY });
  await git(root, ['update-ref', 'HEAD', commit, '']);
  return { base: commit, commit, tree, offer: 'draft', reply: '' };
}

export async function hasUncommittedChanges(root: string): Promise<boolean> {
  // Hive reads hive.yaml from the checkout, so a change to it is not left out.
  return Boolean(await git(root, ['--no-optional-locks', 'status', '--porcelain', '--', ':!hive.yaml']));
}

/** A commit that keeps a tree without vouching for it: no hooks, no signature. */
export function commitDraft(root: string, tree: string, parent: string, subject: string): Promise<string> {
  return git(root, ['commit-tree', tree, '-p', parent], { input: `Draft: ${subject}\n`, env: HIVE_IDENTITY });
}

export function workRef(run: string, commit: string): string {
  return `refs/hive/work/${run}/${commit.slice(0, 8)}`;
}

/** Keeps a commit from being collected, whatever becomes of the run. */
export async function keepWork(root: string, run: string, commit: string): Promise<void> {
  await git(root, ['update-ref', workRef(run, commit), commit]);
}

/** Undefined on a detached HEAD. */
export async function currentBranch(root: string): Promise<string | undefined> {
  return (await git(root, ['branch', '--show-current'])) || undefined;
}
