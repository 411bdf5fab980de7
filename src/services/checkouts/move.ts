// Copies what `setup` installed in one checkout to another.

import { constants } from 'node:fs';
import { copyFile, lstat, mkdir, readFile, readlink, symlink, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { foldersOf } from '../ecosystems/folders.ts';
import { remove } from '../workspace/files.ts';
import { type FileStates, FOLDER, isUnchanged } from './products.ts';
import type { Stamp } from './stamp.ts';

const FILES_AT_ONCE = 16;

/** The ends of the two checkouts' paths, which are the same however the way to them is spelled. */
interface Rename {
  from: string;
  to: string;
}

/** False for a binary that names its checkout. Python corrects the path in its bytecode as it loads that. */
async function copyEntry(source: string, target: string, { from, to }: Rename): Promise<boolean> {
  const stat = await lstat(source);
  if (stat.isSymbolicLink()) {
    const link = await readlink(source);
    await symlink(link.split(from).join(to), target);
    return true;
  }
  if (!stat.isFile()) return false;
  const bytes = source.endsWith('.pyc') ? undefined : await readFile(source);
  if (!bytes?.includes(from)) {
    await copyFile(source, target, constants.COPYFILE_FICLONE);
    // Bytecode is valid only while its source keeps its time.
    if (source.endsWith('.py')) await utimes(target, stat.atimeMs / 1000, stat.mtimeMs / 1000);
    return true;
  }
  if (bytes.includes(0)) return false;
  await writeFile(target, bytes.toString().split(from).join(to), { mode: stat.mode });
  return true;
}

async function copyListed(source: string, target: string, manifest: FileStates, rename: Rename): Promise<boolean> {
  const paths = Object.keys(manifest);
  const folders = new Set(paths.map((path) => (manifest[path] === FOLDER ? path : dirname(path))));
  for (const folder of folders) await mkdir(join(target, folder), { recursive: true });
  const files = paths.filter((path) => manifest[path] !== FOLDER);
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    const batch = files.slice(start, start + FILES_AT_ONCE);
    const ends = await Promise.allSettled(
      batch.map((path) => copyEntry(join(source, path), join(target, path), rename)),
    );
    if (!ends.every((end) => end.status === 'fulfilled' && end.value)) return false;
  }
  return true;
}

/**
 * Copies only the files of the stamp, and checks afterwards that they are still as `setup` left them, since an agent
 * may be at work in `donor`. False, with nothing left of the copy, if they are not or cannot be moved.
 */
export async function moveInstall(donor: string, checkout: string, stamp: Stamp): Promise<boolean> {
  const endOf = (directory: string): string => `/${basename(dirname(directory))}/${basename(directory)}`;
  const rename = { from: endOf(donor), to: endOf(checkout) };
  const [donorInstalls, installs] = [foldersOf(donor).installs, foldersOf(checkout).installs];
  const isIntact = (): boolean => isUnchanged(donor, stamp.manifest) && isUnchanged(donorInstalls, stamp.installs);
  const clear = (): void => [installs, ...stamp.products.map((path) => join(checkout, path))].forEach(remove);
  if (!isIntact()) return false;
  clear();
  const isMoved =
    (await copyListed(donor, checkout, stamp.manifest, rename)) &&
    (await copyListed(donorInstalls, installs, stamp.installs, rename)) &&
    isIntact();
  if (!isMoved) clear();
  return isMoved;
}
