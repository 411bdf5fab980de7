// Git changes a checkout file by file, and stops where it fails. This makes such a change whole or not at all.

import {
  cpSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import { decoded, locationOf, remove } from './files.ts';
import { gitFolderOf } from './git-folders.ts';
import { indexOf } from './working-tree.ts';

interface Saved {
  file: Buffer;
  /** Absent where there was no file. */
  backup?: string;
}

/** A change failed halfway and could not be undone. The message says where the earlier files are. */
export class PartlyChangedError extends Error {}

function statsOf(file: Buffer | string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    // The file is absent, or a file stands where its folder would be.
    return undefined;
  }
}

function parentOf(file: Buffer): Buffer {
  return Buffer.from(dirname(file.toString('latin1')), 'latin1');
}

/** Git replaces a file and never writes into it, so a second link keeps the old content and needs no room. */
function save(file: Buffer, backup: string): Saved {
  if (statsOf(file)?.isDirectory() !== false) return { file };
  try {
    linkSync(file, backup);
  } catch {
    // The git folder is on another disk, or this one has no hard links.
    cpSync(file.toString(), backup, { verbatimSymlinks: true, preserveTimestamps: true });
  }
  return { file, backup };
}

function putBack(file: Buffer, backup: string): void {
  if (statsOf(file)?.ino === lstatSync(backup).ino) return;
  if (statsOf(file)?.isDirectory()) rmdirSync(file);
  mkdirSync(parentOf(file), { recursive: true });
  try {
    renameSync(backup, file);
  } catch {
    cpSync(backup, file.toString(), { verbatimSymlinks: true, preserveTimestamps: true });
  }
}

function removeNew(root: string, file: Buffer): void {
  if (statsOf(file)?.isDirectory() !== false) return;
  rmSync(file);
  const isEmpty = (folder: Buffer): boolean => folder.toString() !== root && readdirSync(folder).length === 0;
  for (let folder = parentOf(file); isEmpty(folder); folder = parentOf(folder)) rmdirSync(folder);
}

/** New files go first, which makes room on a full disk. */
function restore(root: string, saved: Saved[]): void {
  for (const { file, backup } of saved) if (!backup) removeNew(root, file);
  for (const { file, backup } of saved) if (backup) putBack(file, backup);
}

/** If `change` fails, the index and the files at `paths`, as git printed them in `latin1`, are put back. */
export async function withRollback(root: string, paths: string[], change: () => Promise<unknown>): Promise<void> {
  const index = indexOf(root);
  if (existsSync(`${index}.lock`))
    throw new EnvironmentError(`Another git holds the index. Try again when it has ended, or remove ${index}.lock.`);
  const folder = mkdtempSync(join(gitFolderOf(root), 'hive-backup-'));
  const files = [Buffer.from(index), ...paths.map((path) => locationOf(root, path))];
  let saved: Saved[] = [];
  try {
    saved = files.map((file, number) => save(file, join(folder, `${number}`)));
    await change();
  } catch (error) {
    try {
      restore(root, saved);
    } catch (second) {
      const kept = paths.flatMap((path, number) =>
        statsOf(join(folder, `${number + 1}`)) ? `${number + 1}: ${decoded(path)}` : [],
      );
      throw new PartlyChangedError(
        `${messageOf(error)}\nSome files changed and could not be put back (${messageOf(second)}). Their earlier versions are in ${folder}:\n${kept.join('\n')}`,
      );
    }
    remove(folder);
    throw error;
  }
  remove(folder);
}
