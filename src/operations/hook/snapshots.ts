// The hook's snapshots of a working tree. They add no object to the user's repository, and `git gc` cannot take them.

import { existsSync, lstatSync, mkdirSync, mkdtempSync, renameSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { listIfPresent, remove, removeOldest, writeWithFolders } from '../../services/workspace/files.ts';
import { git } from '../../services/workspace/git.ts';
import { gitFolderOf } from '../../services/workspace/git-folders.ts';
import { withObjectFolder } from '../../services/workspace/object-folder.ts';
import { oversized } from '../../services/workspace/status.ts';
import { editedPaths, snapshotWorkingTree } from '../../services/workspace/working-tree.ts';

const DAY_MS = 24 * 3_600_000;
const KEPT_BASES = { entries: 200, bytes: 200_000_000, ms: 30 * DAY_MS };
const MAX_UNTRACKED_MEGABYTES = 20;

export interface Snapshot {
  tree: string;
  /** The untracked files that were too large for it. */
  leftOut: string[];
  /** Keeps the tree for later events, apart from what the commit holds. */
  keep(commit: string | undefined): Promise<void>;
}

/** In a repository of dotfiles, the untracked files are all that the user has. */
function holdsHome(root: string): boolean {
  return `${homedir()}${sep}`.startsWith(join(root, sep));
}

async function keepTree(root: string, scratch: string, kept: string, tree: string, commit?: string): Promise<void> {
  const input = `${tree}\n${commit ? `^${commit}^{tree}\n` : ''}`;
  const fresh = join(scratch, 'kept');
  mkdirSync(join(fresh, 'pack'), { recursive: true });
  await git(root, ['pack-objects', '--quiet', '--revs', '--window=0', join(fresh, 'pack/pack')], { input });
  mkdirSync(dirname(kept), { recursive: true });
  if (!existsSync(kept)) renameSync(fresh, kept);
  removeOldest(
    listIfPresent(dirname(kept)).map((name) => join(dirname(kept), name)),
    KEPT_BASES,
  );
}

/** Gives `work` the files as they are now. Whatever git makes meanwhile is dropped after it. `base` is a kept tree. */
export async function withSnapshot<Result>(
  { root, gitFolder }: { root: string; gitFolder: string },
  base: string | undefined,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const [scratches, bases] = [join(gitFolder, 'hive/snapshots/scratch'), join(gitFolder, 'hive/snapshots/bases')];
  // A hook that was killed has left its folder.
  const earlier = listIfPresent(scratches).map((name) => join(scratches, name));
  removeOldest(earlier, { entries: 20, bytes: Number.POSITIVE_INFINITY, ms: DAY_MS });
  mkdirSync(scratches, { recursive: true });
  const scratch = mkdtempSync(`${scratches}${sep}`);
  try {
    const kept = base && existsSync(join(bases, base)) ? [join(bases, base)] : [];
    for (const folder of kept) utimesSync(folder, new Date(), new Date());
    writeWithFolders(join(scratch, 'info/alternates'), `${[join(gitFolder, 'objects'), ...kept].join('\n')}\n`);
    return await withObjectFolder(root, scratch, async () => {
      const leftOut: string[] = [];
      const tree = await snapshotWorkingTree(
        root,
        [],
        !holdsHome(root) &&
          ((untracked) => {
            const tooLarge = new Set(oversized(root, untracked, MAX_UNTRACKED_MEGABYTES));
            leftOut.push(...[...tooLarge].map(({ path }) => path));
            return untracked.filter((file) => !tooLarge.has(file));
          }),
      );
      return work({ tree, leftOut, keep: (commit) => keepTree(root, scratch, join(bases, tree), tree, commit) });
    });
  } finally {
    remove(scratch);
  }
}

/** A deleted file has changed its folder. */
export function isNewer(path: string, time: number): boolean {
  return existsSync(path) ? lstatSync(path).ctimeMs > time : isNewer(dirname(path), time);
}

/** Whether HEAD has moved or a file was edited after `time`. It reads no file, and stores nothing. */
export async function isTouchedSince(root: string, time: number): Promise<boolean> {
  const edited = await editedPaths(root, holdsHome(root) ? 'no' : 'all');
  const reflog = join(gitFolderOf(root), 'logs/HEAD');
  return [...(existsSync(reflog) ? [reflog] : []), ...[...edited].map((path) => join(root, path))].some((path) =>
    isNewer(path, time),
  );
}
