import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../workspace/files.ts';
import { notesOf } from '../workspace/records.ts';
import type { FileStates } from './products.ts';

/** What the last `setup` in a checkout read and made. */
export interface Stamp {
  /** Of the files that it may have read. Absent where no setup ran, and in a stamp of an older Hive. */
  globs?: string[];
  inputs: string;
  products: string[];
  manifest: FileStates;
  /** Of what it installed outside the checkout. */
  installs: FileStates;
  /** A copy of what it made will do for another checkout. */
  isMovable?: boolean;
}

function fileOf(checkout: string): string {
  return join(notesOf(checkout), 'setup.json');
}

export function readStamp(checkout: string): Stamp | undefined {
  const text = readIfPresent(fileOf(checkout));
  return text === undefined ? undefined : JSON.parse(text);
}

export function writeStamp(checkout: string, stamp: Stamp): void {
  const file = fileOf(checkout);
  writeFileSync(`${file}.new`, JSON.stringify(stamp), { flush: true });
  renameSync(`${file}.new`, file);
}

export function removeStamp(checkout: string): void {
  rmSync(fileOf(checkout), { force: true });
}
