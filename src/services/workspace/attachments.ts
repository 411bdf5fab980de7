import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { EnvironmentError, messageOf, UsageError } from '../../core/errors.ts';
import type { Checkout } from './checkout.ts';
import { git, HIVE_IDENTITY, tryGit } from './git.ts';
import { resolveCommit } from './repository.ts';

/** For all of a run's attachments together. */
export const MAX_ATTACHMENT_BYTES = 20_000_000;
/** Inside the checkout, since agent programs may read nothing outside it. */
const FOLDER = '.hive-attachments';

export interface Attachment {
  name: string;
  content: Uint8Array;
}

/** The files are kept in a commit of their own, which is how they reach other machines. No work builds on it. */
export interface StoredAttachments {
  commit: string;
  names: string[];
}

async function readAttachment(path: string): Promise<Attachment> {
  try {
    if ((await stat(path)).size > MAX_ATTACHMENT_BYTES)
      throw new Error(`the limit is ${MAX_ATTACHMENT_BYTES / 1e6} MB`);
    return { name: basename(path), content: await readFile(path) };
  } catch (error) {
    throw new UsageError(`Cannot attach ${path}: ${messageOf(error)}`);
  }
}

/** A name that is one plain part of a path, and that no other attachment has. */
function freeName(wanted: string, taken: string[]): string {
  const name = wanted
    .replace(/[\p{Cc}/\\:",]/gu, '_')
    .replace(/^\.|^$/, '_')
    .slice(-100);
  const isTaken = taken.some((other) => other.toLowerCase() === name.toLowerCase());
  return isTaken ? freeName(`${taken.length + 1}-${name.slice(-90)}`, taken) : name;
}

/** Adds files, given by path or by content, to those that `earlier` holds. */
export async function storeAttachments(
  root: string,
  given: (string | Attachment)[] = [],
  earlier?: StoredAttachments,
): Promise<StoredAttachments | undefined> {
  const kept = earlier && (await resolveCommit(root, earlier.commit)) ? earlier : undefined;
  if (given.length === 0) return kept;
  const files = await Promise.all(given.map((one) => (typeof one === 'string' ? readAttachment(one) : one)));
  if (files.reduce((total, { content }) => total + content.length, 0) > MAX_ATTACHMENT_BYTES) {
    throw new UsageError(`The attachments together pass the limit of ${MAX_ATTACHMENT_BYTES / 1e6} MB.`, {
      inTerminal: 'Attach fewer or smaller files.',
    });
  }
  const names = [...(kept?.names ?? [])];
  let listing = kept ? await git(root, ['ls-tree', '-z', kept.commit]) : '';
  for (const { name, content } of files) {
    names.push(freeName(name, names));
    const blob = await git(root, ['hash-object', '-w', '--stdin'], {
      input: Buffer.from(content).toString('latin1'),
      encoding: 'latin1',
    });
    listing += `100644 blob ${blob}\t${names.at(-1)}\0`;
  }
  const tree = await git(root, ['mktree', '-z'], { input: listing });
  return { commit: await git(root, ['commit-tree', tree, '-m', 'Attachments'], { env: HIVE_IDENTITY }), names };
}

/** Where the agents find the attachments, relative to their folder. */
export function attachmentPaths(stored: StoredAttachments | undefined): string[] {
  return stored?.names.map((name) => `${FOLDER}/${name}`) ?? [];
}

const IMAGE_TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
]);

/** The attachments that are pictures, in the checkout at `directory`. */
export function imagesIn(
  directory: string,
  stored: StoredAttachments | undefined,
): { path: string; mediaType: string }[] {
  return attachmentPaths(stored).flatMap((path) => {
    const mediaType = IMAGE_TYPES.get(extname(path).toLowerCase());
    return mediaType ? { path: join(directory, path), mediaType } : [];
  });
}

/** Writes them afresh, since an earlier agent may have changed them. They are never part of the work. */
export async function placeAttachments(
  root: string,
  checkout: Checkout,
  { commit, names }: StoredAttachments,
): Promise<void> {
  const folder = join(checkout.directory, FOLDER);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const name of names) {
    const { code, stdout, stderr } = await tryGit(root, ['cat-file', 'blob', `${commit}:${name}`], {
      encoding: 'latin1',
    });
    if (code !== 0) throw new EnvironmentError(`The attachment ${name} is gone: ${stderr.trim()}`);
    writeFileSync(join(folder, basename(name)), stdout, 'latin1');
  }
  checkout.provided = [...new Set([...checkout.provided, FOLDER])];
}
