// Reads the user's uncommitted work without touching their index or their files.

import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { GitOptions } from './git.ts';
import { authorFallback, fields, git, HIVE_IDENTITY, tryGit } from './git.ts';
import { gitFolderOf } from './git-folders.ts';
import { type Change, parseStatus, STATUS, stage } from './status.ts';

export function indexOf(root: string): string {
  return join(gitFolderOf(root), 'index');
}

/** Runs `work` with a variable that points git at a copy of the checkout's index. */
export async function withIndexCopy<Result>(
  root: string,
  work: (options: { env: Record<string, string> }) => Promise<Result>,
): Promise<Result> {
  const index = indexOf(root);
  const folder = mkdtempSync(join(tmpdir(), 'hive-index-'));
  const copy = join(folder, 'index');
  try {
    // Git compares the index's own time with the files' times, so the copy keeps it.
    if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true });
    return await work({ env: { GIT_INDEX_FILE: copy } });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

interface Selection {
  /** Globs of files that stay as the index has them. */
  except?: string[];
  /** Chooses among the untracked files. With `false` git does not look for any. */
  pick?: false | ((untracked: Change[]) => Change[]);
}

/** Git lists a repository inside the working tree as a folder. It could commit at most a link to nowhere. */
export function isNestedRepository(untracked: string): boolean {
  return untracked.endsWith('/');
}

/** Stages into the index that `options` names, and returns the tree. */
export async function stageAll(root: string, options: GitOptions, { except = [], pick }: Selection): Promise<string> {
  const run = (args: string[], input?: string): Promise<string> =>
    git(root, ['-c', 'core.splitIndex=false', ...args], { ...options, input, encoding: 'latin1' });
  const excluded = except.map((path) => `:(exclude,top,glob)${path}`);
  const changes = parseStatus(await run([...STATUS, pick === false ? '-uno' : '-uall', '--', ...excluded]));
  const untracked = changes.filter(({ kind, path }) => kind === 'untracked' && !isNestedRepository(path));
  return stage([...changes.filter(({ kind }) => kind !== 'untracked'), ...(pick ? pick(untracked) : untracked)], run);
}

/** The tree of the files as they are, with untracked files and without ignored ones. `except` holds globs. */
export function snapshotWorkingTree(root: string, except: string[] = [], pick?: Selection['pick']): Promise<string> {
  return withIndexCopy(root, (options) => stageAll(root, options, { except, pick }));
}

/** The paths that are untracked, or differ from HEAD. */
export async function editedPaths(root: string, untracked: 'all' | 'no' = 'all'): Promise<Set<string>> {
  const status = await git(root, [
    '--no-optional-locks',
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    `-u${untracked}`,
  ]);
  return new Set(fields(status).map((entry) => entry.slice(3)));
}

/** A commit cannot hold edits inside a submodule, so a proof of the snapshot would leave them out. */
export async function refuseEditedSubmodules(root: string): Promise<void> {
  if (!existsSync(join(root, '.gitmodules'))) return;
  const status = await git(root, ['--no-optional-locks', 'status', '--porcelain=v2', '-z', '--no-renames', '-uno']);
  const edited = fields(status).flatMap((entry) => entry.match(/^1 .. S.M. (?:\S+ ){5}(.*)/s)?.[1] ?? []);
  if (edited.length > 0) {
    throw new UsageError(`The submodule ${edited.join(', ')} has uncommitted changes. Commit them there first.`);
  }
}

async function refuseConflicts(root: string): Promise<void> {
  const files = new Set(
    fields(await git(root, ['ls-files', '--unmerged', '-z'])).map((entry) => entry.replace(/^.*?\t/, '')),
  );
  if (files.size > 0)
    throw new UsageError(`Resolve the conflicts in ${[...files].join(', ')} first, and "git add" the result.`);
}

/**
 * `head` with the uncommitted work as one further commit, which no ref points to. Unchanged if there is none.
 * `merging` becomes its second parent.
 */
export async function withUncommitted(
  root: string,
  head: Work,
  message: string,
  except?: string[],
  merging?: string,
): Promise<Work> {
  const [tree] = await Promise.all([
    snapshotWorkingTree(root, except),
    refuseEditedSubmodules(root),
    refuseConflicts(root),
  ]);
  if (tree === head.tree && !merging) return head;
  const input = `${message}\n`;
  const args = ['commit-tree', tree, '-p', head.commit, ...(merging ? ['-p', merging] : [])];
  const own = await tryGit(root, args, { input, env: authorFallback() });
  // A user without a name in git, as in CI, can still have their files checked.
  return { ...head, tree, commit: own.stdout.trim() || (await git(root, args, { input, env: HIVE_IDENTITY })) };
}
