// The data that `seed` leaves on a commit. It is made once, and each start of the application gets a copy.

import {
  closeSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  renameSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import { statesOf } from '../checkouts/products.ts';
import { listIfPresent, remove } from '../workspace/files.ts';
import { fields, git } from '../workspace/git.ts';
import { type Repository, treeOf } from '../workspace/repository.ts';
import { runAppCommand } from './commands.ts';
import type { AppContext, Place } from './context.ts';
import { emptyDataFolder, withFreshServices } from './services.ts';
import { dataFolderOf } from './variables.ts';

const KEPT_SEEDS = 4;
const SQLITE_HEADER = 'SQLite format 3\0';

export interface Seed {
  /** Holds `data`, and in `files` the databases that lay in the checkout. */
  folder: string;
  /** Differs each time that the seed is run, since it may make other data. */
  id: string;
}

export function seedsFolderOf({ poolFolder }: Repository): string {
  return join(poolFolder, 'seeds');
}

function isSqlite(file: string): boolean {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(SQLITE_HEADER.length)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString('latin1') === SQLITE_HEADER;
}

/** Most frameworks keep their development database in the checkout, and know nothing of $HIVE_DATA. */
async function databasesIn(directory: string): Promise<string[]> {
  const excluded = ['node_modules', '.venv', '__pycache__', 'vendor'].flatMap((name) => ['-x', name]);
  const written = fields(await git(directory, ['ls-files', '-z', '--others', '--modified', ...excluded]));
  const databases = new Set(written.filter((path) => isSqlite(join(directory, path))));
  return written.filter((path) => databases.has(path.replace(/-wal$/, '')));
}

function copy(from: string, to: string): void {
  // A socket that a service left cannot be copied.
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: (path) => !lstatSync(path).isSocket() });
}

async function makeSeed(context: AppContext, commit: string, folder: string): Promise<void> {
  mkdirSync(join(folder, 'files'));
  if (!context.settings.app?.seed) return mkdirSync(join(folder, 'data'), { mode: 0o700 });
  await context.withPlace(commit, async (place) => {
    const { directory } = place;
    await withFreshServices(context, place, () => runAppCommand(context, place, 'seed'));
    renameSync(dataFolderOf(directory), join(folder, 'data'));
    for (const path of await databasesIn(directory)) copy(join(directory, path), join(folder, 'files', path));
  });
}

function dropOldSeeds(all: string): void {
  const age = (name: string): number => -(lstatSync(join(all, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const newestFirst = listIfPresent(all).sort((one, other) => age(one) - age(other));
  // Another step may still be copying one that was used in the last hour.
  for (const name of newestFirst.slice(KEPT_SEEDS)) if (Date.now() + age(name) > 3_600_000) remove(join(all, name));
}

/** Throws `SetupError` if the seed fails. It is kept for the day, since sample data is often dated. */
export async function seedOf(context: AppContext, commit: string): Promise<Seed> {
  const { repository, settings, cache, scratch } = context;
  const { app, services, setup, copy: copies } = settings;
  const inputs = [await treeOf(repository.root, commit), app, services, setup, statesOf(repository.root, copies)];
  const key = `app/seed/${digest([...inputs, new Date().toDateString()])}`;
  const all = seedsFolderOf(repository);
  let id = cache.get(key);
  if (typeof id !== 'string' || !existsSync(join(all, id))) {
    const made = mkdtempSync(join(scratch, 'seed-'));
    await makeSeed(context, commit, made);
    id = digest(made);
    mkdirSync(all, { recursive: true });
    renameSync(made, join(all, String(id)));
    cache.set(key, id);
  }
  const folder = join(all, String(id));
  utimesSync(folder, new Date(), new Date());
  dropOldSeeds(all);
  return { folder, id: String(id) };
}

export function restoreSeed({ folder }: Seed, place: Place): void {
  copy(join(folder, 'data'), emptyDataFolder(place));
  copy(join(folder, 'files'), place.directory);
}
