// Reads the user's uncommitted work without touching their index or their files.

import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { GitOptions } from './git.ts';
import { authorFallback, fields, git, HIVE_IDENTITY, tryGit } from './git.ts';

/** Runs `work` with a variable that points git at a copy of the checkout's index. */
export async function withIndexCopy<Result>(
  root: string,
  work: (options: { env: Record<string, string> }) => Promise<Result>,
): Promise<Result> {
  const usual = join(root, '.git', 'index');
  // The stop hook comes here at every stop, so git is asked only in a linked worktree or a submodule.
  const index = existsSync(usual)
    ? usual
    : await git(root, ['rev-parse', '--path-format=absolute', '--git-path', 'index']);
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

/** Stages into the index that `options` names, and returns the tree. */
export async function stageAll(root: string, options: GitOptions, except: string[] = []): Promise<string> {
  const excluded = except.map((path) => `:(exclude,top,glob)${path}`);
  await git(root, ['-c', 'core.splitIndex=false', 'add', '--all', '--', '.', ...excluded], options);
  return git(root, ['-c', 'core.splitIndex=false', 'write-tree'], options);
}

/** The tree of the files as they are, with untracked files and without ignored ones. `except` holds globs. */
export function snapshotWorkingTree(root: string, except: string[] = []): Promise<string> {
  return withIndexCopy(root, (options) => stageAll(root, options, except));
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
