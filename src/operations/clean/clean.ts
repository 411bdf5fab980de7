import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CHECKOUT_LEASES } from '../../base/store/leases.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { deleteRefs, type RunRef, runRefs } from '../../orchestration/project/run-refs.ts';
import { CACHE_PREFIX } from '../../orchestration/project/step-context.ts';
import { endOf } from '../../orchestration/project/tidy.ts';
import { picturesFolderOf } from '../../services/app/pictures.ts';
import { seedsFolderOf } from '../../services/app/seed.ts';
import { remove } from '../../services/workspace/files.ts';
import { Pool, scratchFolderOf } from '../../services/workspace/pool.ts';
import { notesOf } from '../../services/workspace/records.ts';

/** Work outside any run, such as `hive apply`, leaves no sign of life but its folders. */
const OUTSIDE_RUN_MS = 24 * 3_600_000;

export interface Cleaning {
  dryRun?: boolean;
  /** In milliseconds. */
  olderThan?: number;
  /** Drops work that no other branch holds, too. */
  unmerged?: boolean;
}

interface Leftover {
  kind: 'checkout' | 'scratch' | 'logs' | 'pictures' | 'seeds' | 'cache' | RunRef['kind'];
  name: string;
}

export interface Cleaned {
  dryRun: boolean;
  removed: Leftover[];
  /** The branches and refs that stay only because they are not merged. */
  unmerged: string[];
  /** Where the edits of interrupted agents went. */
  notices: string[];
}

function changedBy(path: string, cutoff: number): boolean {
  return Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= cutoff;
}

function endedBy(project: Project, id: string, cutoff: number): boolean {
  return (endOf(project, id) ?? Number.POSITIVE_INFINITY) <= cutoff;
}

/** The entries of a folder whose names start with the id of a run that is over. */
function foldersOfRuns(project: Project, folder: string, cutoff: number): string[] {
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return paths.filter((path) => {
    const [id = ''] = basename(path).split('-');
    if (project.runs.has(id)) return endedBy(project, id, cutoff);
    return changedBy(path, Math.min(cutoff, Date.now() - OUTSIDE_RUN_MS));
  });
}

/** Cached results are shared and carry no date, so they go only when the newest run is old and none is running. */
function staleCacheEntries({ runs, database }: Project, cutoff: number): number {
  const isRecent = runs.list({ limit: 1 }).some(({ startedAt }) => Date.parse(startedAt) > cutoff);
  if (isRecent || runs.list({ status: 'running' }).some(({ status }) => status === 'running')) return 0;
  return database.get<{ n: number }>('SELECT count(*) AS n FROM state WHERE instr(key, ?) = 1', CACHE_PREFIX)?.n ?? 0;
}

function hasUnfinishedRun({ runs }: Project): boolean {
  return (['running', 'waiting'] as const).some((status) => runs.list({ status, limit: 1 }).length > 0);
}

function idleCheckouts({ leases }: Project, pool: Pool, cutoff: number): string[] {
  // A dry run has not taken back those of dead processes.
  const orphans = leases.abandoned(CHECKOUT_LEASES).map(({ name }) => basename(name));
  const directories = [...pool.idle(), ...orphans].flatMap((name) => pool.directoriesOf(name));
  // The index in a checkout's notes is replaced at each use.
  return directories.filter((directory) => changedBy(notesOf(directory), cutoff));
}

export async function clean(project: Project, { dryRun = false, olderThan = 0, unmerged }: Cleaning): Promise<Cleaned> {
  const pool = new Pool(project, project.leases);
  const notices = dryRun ? [] : await pool.reclaim();
  const cutoff = Date.now() - olderThan;
  const finished = (await runRefs(project)).filter(({ run }) => endedBy(project, run, cutoff));
  const refs = finished.filter(({ isMerged }) => isMerged || unmerged);
  const checkouts = idleCheckouts(project, pool, cutoff);
  const pools = new Set([project.poolFolder, ...checkouts.map((directory) => dirname(directory))]);
  const scratch = [...pools].flatMap((folder) => foldersOfRuns(project, scratchFolderOf(folder), cutoff));
  const logs = foldersOfRuns(project, project.logsFolder, cutoff);
  const cached = staleCacheEntries(project, cutoff);

  // They go with the cache, unless a run may still show them to its reviewer.
  const [pictures = [], seeds = []] = [picturesFolderOf, seedsFolderOf].map((folderOf) =>
    [folderOf(project)].filter((folder) => cached > 0 && existsSync(folder) && !hasUnfinishedRun(project)),
  );
  if (!dryRun) {
    await deleteRefs(project.root, refs);
    for (const directory of checkouts) pool.remove(basename(directory), [directory]);
    for (const path of [...scratch, ...logs, ...pictures, ...seeds]) remove(path);
    if (cached > 0) {
      project.state.deleteAll(CACHE_PREFIX);
      project.database.shrink();
    }
  }
  const as = (kind: Leftover['kind'], names: string[]): Leftover[] => names.map((name) => ({ kind, name }));
  const removed = [
    ...as('checkout', checkouts),
    ...as('scratch', scratch),
    ...as('logs', logs),
    ...as('pictures', pictures),
    ...as('seeds', seeds),
    ...as('cache', cached > 0 ? [`${cached} ${cached === 1 ? 'result' : 'results'} of checks`] : []),
    ...refs.map(({ kind, name }) => ({ kind, name })),
  ];
  const kept = unmerged ? [] : finished.filter(({ isMerged }) => !isMerged);
  return { dryRun, removed, unmerged: kept.map(({ name }) => name), notices };
}
