import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent, remove } from './files.ts';
import { poolParents } from './location.ts';
import { scratchFolderOf } from './pool.ts';
import { CHECKOUT_NAME, notesOf, ownerOf } from './records.ts';

const DAY_MS = 24 * 3_600_000;

function isNewerThan(path: string, ms: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - ms;
}

function isOrphan(pool: string): boolean {
  const checkouts = listIfPresent(pool).flatMap((name) => (CHECKOUT_NAME.test(name) ? join(pool, name) : []));
  const isOwnerless = (directory: string): boolean => !existsSync(ownerOf(directory) ?? directory);
  if (checkouts.length === 0 || !checkouts.every(isOwnerless)) return false;
  // The repository may only have been renamed, so a step that is under way and unsaved edits get time.
  const scratch = scratchFolderOf(pool);
  return (
    !listIfPresent(scratch).some((name) => isNewerThan(join(scratch, name), DAY_MS)) &&
    !checkouts.some((directory) => isNewerThan(join(notesOf(directory), 'editing'), 30 * DAY_MS))
  );
}

/** Removes the checkouts of this user's repositories that are gone. `poolFolder` is that of the present one. */
export function removeOrphanedPools(poolFolder: string): void {
  for (const parent of poolParents(poolFolder))
    for (const pool of listIfPresent(parent).map((name) => join(parent, name))) if (isOrphan(pool)) remove(pool);
}
