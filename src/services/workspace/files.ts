import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const OWNER_MAY_ALL = 0o700;

/** Lets the owner change and list a folder and every folder in it. Links are not followed. */
export function makeWritable(folder: string | Buffer): void {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return;
  if ((stats.mode & OWNER_MAY_ALL) !== OWNER_MAY_ALL) chmodSync(folder, stats.mode | OWNER_MAY_ALL);
  const prefix = Buffer.concat([Buffer.from(folder), Buffer.from('/')]);
  for (const name of readdirSync(folder, 'buffer')) makeWritable(Buffer.concat([prefix, name]));
}

/** Removes a file or a folder, even one that a test left read-only. */
export function remove(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    rmSync(path, options);
  } catch {
    makeWritable(path);
    rmSync(path, options);
  }
}

export function readIfPresent(file: string): string | undefined {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : undefined;
}

export function listIfPresent(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}

export function writeWithFolders(file: string, content: string | Buffer): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

/** The location of a path that git printed, read as `latin1`. */
export function locationOf(directory: string, bytes: string): Buffer {
  return Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(bytes, 'latin1')]);
}

/** The same path as text, for messages and comparisons. */
export function decoded(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
