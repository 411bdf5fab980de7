// Bounds what Hive leaves behind, without anyone asking for it.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { RunStatus } from '../../core/schemas/run.ts';
import { listIfPresent, removeOldest } from '../../services/workspace/files.ts';
import { git, HIVE_IDENTITY } from '../../services/workspace/git.ts';
import { removeOrphanedPools } from '../../services/workspace/orphans.ts';
import type { Pool } from '../../services/workspace/pool.ts';
import { resolveCommit, workRef } from '../../services/workspace/repository.ts';
import type { Project } from './project.ts';
import { deleteRefs, type RunRef, runRefs } from './run-refs.ts';

const MONTH_MS = 30 * 24 * 3_600_000;
const LOG_LIMIT = { entries: 1000, bytes: 200_000_000, ms: MONTH_MS };
const UNFINISHED: RunStatus[] = ['running', 'waiting', 'interrupted'];
/** Its reflog keeps commits from `git gc` for 30 days, and out of `git log --all`. */
const ENDED_REF = 'refs/hive/ended';

/** When a run ended. Undefined if it may go on. */
export function endOf({ runs, history }: Project, id: string): number | undefined {
  const { status, startedAt } = runs.find(id);
  return UNFINISHED.includes(status) ? undefined : (history.find(id, 'run.ended').at(-1)?.at ?? Date.parse(startedAt));
}

function removeOldLogs({ runs, logsFolder }: Project): void {
  const unfinished = new Set(
    (['running', 'waiting'] as const).flatMap((status) => runs.list({ status }).map(({ id }) => id)),
  );
  const logs = listIfPresent(logsFolder).flatMap((name) => {
    const folder = join(logsFolder, name);
    if (runs.has(name)) return unfinished.has(name) ? [] : folder;
    // The hook and other work outside a run add to one folder each.
    return statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? listIfPresent(folder).map((file) => join(folder, file))
      : [];
  });
  removeOldest(logs, LOG_LIMIT);
}

async function keepInReflog(root: string, commits: string[]): Promise<void> {
  const tree = await git(root, ['mktree']);
  const parents = [...new Set(commits)].flatMap((commit) => ['-p', commit]);
  const holder = await git(root, ['commit-tree', tree, ...parents, '-m', 'Work of ended runs'], { env: HIVE_IDENTITY });
  const update = ['-c', 'core.filesRefLockTimeout=5000', 'update-ref', '--create-reflog', ENDED_REF];
  // `git gc` complains of a reflog whose ref names no commit, so it rests on one that the user has anyway.
  const rest = (await resolveCommit(root, 'HEAD')) ?? holder;
  for (const target of [holder, rest]) await git(root, [...update, target], { env: HIVE_IDENTITY });
}

function isSpent(project: Project, ref: RunRef, branches: Set<string>): boolean {
  const end = endOf(project, ref.run);
  if (end === undefined) return false;
  const isOld = end < Date.now() - MONTH_MS;
  if (ref.kind === 'branch') return ref.isMerged && isOld;
  if (ref.name !== workRef(ref.run, ref.commit)) return isOld;
  // While its branch is there, a run can be applied or continued, and that needs what it started from.
  const { given, attachments } = project.runs.spec(ref.run);
  return !branches.has(ref.run) || ![given.work.commit, attachments?.commit].includes(ref.commit);
}

async function removeSpentRefs(project: Project): Promise<void> {
  const refs = await runRefs(project);
  const branches = new Set(refs.flatMap(({ kind, run }) => (kind === 'branch' ? run : [])));
  // The rest follow after later runs, which keeps the command line short.
  const spent = refs.filter((ref) => isSpent(project, ref, branches)).slice(0, 500);
  if (spent.length === 0) return;
  const onBranches = refs.filter((ref) => ref.kind === 'branch' && !spent.includes(ref)).map(({ commit }) => commit);
  const loose = spent.map(({ commit }) => commit).filter((commit) => !onBranches.includes(commit));
  if (loose.length > 0) await keepInReflog(project.root, loose);
  await deleteRefs(project.root, spent);
}

/** Call `pool.reclaim` first, which saves the edits in abandoned checkouts. */
export async function tidy(project: Project, pool: Pool): Promise<void> {
  if (!project.leases.take('tidy')) return;
  try {
    pool.removeMoved();
    removeOrphanedPools(project.poolFolder);
    removeOldLogs(project);
    await removeSpentRefs(project);
  } finally {
    project.leases.release('tidy');
  }
}
