import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readIfPresent } from './files.ts';

/** The git folder of the working tree at `root`, whose `.git` may be a file that points to it. */
export function gitFolderOf(root: string): string {
  const link = readIfPresent(join(root, '.git'))?.match(/^gitdir: (.*)/)?.[1];
  return link ? resolve(realpathSync(root), link) : join(root, '.git');
}

/** The git folder that a linked worktree shares with the others. Any other git folder is its own common one. */
export function commonFolderOf(gitFolder: string): string {
  return resolve(gitFolder, readIfPresent(join(gitFolder, 'commondir'))?.trim() ?? '');
}
