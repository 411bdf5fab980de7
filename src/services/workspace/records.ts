import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import { listIfPresent, readIfPresent, remove, writeWithFolders } from './files.ts';

/** Says in a repository's git folder where one of its checkouts is, so that it is found after either has moved. */
interface CheckoutRecord {
  path: string;
  directory: string;
}

export const CHECKOUT_NAME = /^\w+-\d+$/;

export function notesOf(directory: string): string {
  return `${directory}.notes`;
}

function recordPath(gitFolder: string, directory: string): string {
  return join(gitFolder, 'hive/checkouts', digest(directory));
}

function readRecords(folder: string, file = ''): CheckoutRecord[] {
  return listIfPresent(folder).flatMap((name) => {
    const directory = readIfPresent(join(folder, name, file));
    return directory && CHECKOUT_NAME.test(basename(directory)) ? { path: join(folder, name), directory } : [];
  });
}

/** Hive 0.1 made its checkouts as linked worktrees. Each `path` is such a worktree's git folder. */
export function linkedWorktrees(gitFolder: string): CheckoutRecord[] {
  return readRecords(join(gitFolder, 'worktrees'), 'hive-checkout');
}

/** The git folder of the repository that made the checkout. Undefined for any other folder. */
export function ownerOf(directory: string): string | undefined {
  const link = readIfPresent(join(notesOf(directory), 'link'));
  return readIfPresent(join(notesOf(directory), 'owner')) ?? (link && dirname(dirname(link)));
}

/** A copy of a repository has the original's records, but the checkouts stay the original's while it exists. */
function belongsTo(gitFolder: string, directory: string): boolean {
  const owner = ownerOf(directory);
  return owner ? owner === gitFolder || !existsSync(owner) : !existsSync(directory);
}

/** The folders of all checkouts that this repository has made. */
export function recordedCheckouts(gitFolder: string): string[] {
  const records = [...readRecords(join(gitFolder, 'hive/checkouts')), ...linkedWorktrees(gitFolder)];
  return records.map(({ directory }) => directory).filter((directory) => belongsTo(gitFolder, directory));
}

export function isRecorded(gitFolder: string, directory: string): boolean {
  return existsSync(recordPath(gitFolder, directory));
}

export function record(gitFolder: string, directory: string): void {
  writeWithFolders(join(notesOf(directory), 'owner'), gitFolder);
  writeWithFolders(recordPath(gitFolder, directory), directory);
}

export function removeRecords(gitFolder: string, directory: string): void {
  remove(recordPath(gitFolder, directory));
  for (const worktree of linkedWorktrees(gitFolder)) if (worktree.directory === directory) remove(worktree.path);
}
