import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';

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

/** Makes a folder that no other user can enter, or closes one of this user's that is open. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: OWNER_MAY_ALL });
  const { mode, uid } = statSync(folder);
  if (mode & 0o077 && uid === process.getuid?.()) chmodSync(folder, OWNER_MAY_ALL);
}

/** Replaces a file wholly or not at all. It keeps a link, as into the user's dotfiles, and the file's mode and owner. */
export function writeWhole(file: string, content: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  mkdirSync(dirname(file), { recursive: true });
  if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    writeWhole(resolve(realpathSync(dirname(file)), readlinkSync(file)), content);
    return;
  }
  const partial = join(dirname(file), `.hive-${randomUUID()}`);
  try {
    writeFileSync(partial, content, { mode: stats?.mode, flush: true });
    if (stats) chmodSync(partial, stats.mode);
    if (stats && process.getuid?.() === 0) chownSync(partial, stats.uid, stats.gid);
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** The bytes of all files in a folder, and the time at which the newest one changed. */
function measure(path: string): { bytes: number; changedAt: number } {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const own = { bytes: stats?.isFile() ? stats.size : 0, changedAt: stats?.mtimeMs ?? 0 };
  return (stats?.isDirectory() ? readdirSync(path) : [])
    .map((name) => measure(join(path, name)))
    .reduce(
      (all, part) => ({ bytes: all.bytes + part.bytes, changedAt: Math.max(all.changedAt, part.changedAt) }),
      own,
    );
}

/** Removes the paths that are older than `ms`, and then the oldest until the rest are within the other limits. */
export function removeOldest(paths: string[], limit: { entries: number; bytes: number; ms: number }): void {
  const newestFirst = paths.map((path) => ({ path, ...measure(path) })).sort((a, b) => b.changedAt - a.changedAt);
  let total = 0;
  for (const [index, { path, bytes, changedAt }] of newestFirst.entries()) {
    total += bytes;
    if (index >= limit.entries || (index > 0 && total > limit.bytes) || changedAt < Date.now() - limit.ms) remove(path);
  }
}

/** The location of a path that git printed, read as `latin1`. */
export function locationOf(directory: string, bytes: string): Buffer {
  return Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(bytes, 'latin1')]);
}

/** The same path as text, for messages and comparisons. */
export function decoded(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
