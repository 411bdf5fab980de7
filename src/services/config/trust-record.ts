// What the user has trusted in one repository. It is kept in the git folder, which a clone does not bring along.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, readIfPresent, writeWhole } from '../workspace/files.ts';

/** The line for trust in the repository's own commands. Each other line is the digest of a setting. */
export const REPOSITORY = 'repository';

function fileOf(gitFolder: string): string {
  return join(gitFolder, 'hive', 'trusted');
}

/** Hive 0.2 asked for no trust, so a store without the record means that the user has run Hive here. */
function isFromBeforeTrust(gitFolder: string): boolean {
  return !existsSync(fileOf(gitFolder)) && existsSync(join(gitFolder, 'hive', 'hive.db'));
}

/** Undefined where Hive has run before it kept the record. */
export function readTrusted(gitFolder: string): string[] | undefined {
  return isFromBeforeTrust(gitFolder) ? undefined : (readIfPresent(fileOf(gitFolder))?.match(/.+/g) ?? []);
}

export function addTrusted(gitFolder: string, entries: string[]): void {
  const all = new Set([...(readTrusted(gitFolder) ?? [REPOSITORY]), ...entries]);
  makePrivateFolder(join(gitFolder, 'hive'));
  writeWhole(fileOf(gitFolder), [...all].map((entry) => `${entry}\n`).join(''));
}

/** Must come before a new store is made. */
export function startTrustRecord(gitFolder: string): void {
  if (!existsSync(fileOf(gitFolder)) && !isFromBeforeTrust(gitFolder)) addTrusted(gitFolder, []);
}

export function isTrustGivenByVariable(): boolean {
  return process.env.HIVE_TRUST === '1';
}

/** Whether the user has trusted the repository, or has had Hive make a checkout of it to run its commands in. */
export function mayRunCommands(gitFolder: string): boolean {
  const isTrusted = readTrusted(gitFolder)?.includes(REPOSITORY) ?? true;
  return isTrusted || isTrustGivenByVariable() || existsSync(join(gitFolder, 'hive', 'checkouts'));
}
