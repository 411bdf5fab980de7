// Where Hive keeps its checkouts.

import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import envPaths from 'env-paths';
import { digest } from '../../base/text/digest.ts';
import { EnvironmentError } from '../../core/errors.ts';
import { makePrivateFolder } from './files.ts';

/** A space breaks Makefiles and URLs, and file servers refuse a path with a hidden folder. */
const AWKWARD = /\s|[/\\]\./;

/** For a user whose home has an awkward path. Unlike the temporary folder, a reboot does not empty it. */
function outsideHome(): string {
  if (process.platform === 'win32')
    return join(process.env.ProgramData ?? 'C:\\ProgramData', 'hive', digest(homedir()));
  return join('/var/tmp', `hive-checkouts-${process.getuid?.()}`);
}

function preferredFolders(): string[] {
  const { XDG_DATA_HOME: data } = process.env;
  const usual: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), 'Library/hive/checkouts'),
    win32: join(envPaths('hive', { suffix: '' }).data, 'checkouts'),
  };
  return [
    ...(data ? [join(data, 'hive/checkouts')] : []),
    usual[process.platform] ?? join(homedir(), 'hive-checkouts'),
  ];
}

/** Linked worktrees share the leases on checkouts, so they must share the folder too. */
export function poolFolderOf(gitFolder: string): string {
  const project = basename(gitFolder) === '.git' ? dirname(gitFolder) : gitFolder;
  const parent = preferredFolders().find((folder) => !AWKWARD.test(folder) && !folder.startsWith(project + sep));
  const name = basename(project).replace(/^\.|[^\w.-]/g, '_');
  return join(parent ?? outsideHome(), `${name}-${digest(gitFolder).slice(0, 8)}`);
}

/** Each folder that may hold the pools of this user's repositories, with the one that Hive 0.2 used. */
export function poolParents(poolFolder: string): string[] {
  const earlier = join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'hive/checkouts');
  return [
    ...new Set([...preferredFolders(), earlier, ...(dirname(poolFolder) === outsideHome() ? [outsideHome()] : [])]),
  ];
}

export function makePoolFolder(poolFolder: string): void {
  const parent = dirname(poolFolder);
  if (parent === outsideHome()) {
    // Anyone can make a folder or a link of this name first.
    makePrivateFolder(parent);
    const stats = lstatSync(parent);
    if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid))
      throw new EnvironmentError(`${parent} is not yours. Set XDG_DATA_HOME to a folder for Hive's checkouts.`);
  }
  makePrivateFolder(poolFolder);
}
