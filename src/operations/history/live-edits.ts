// The files of an executor that are in no candidate yet.

import { join } from 'node:path';
import { CHECKOUT_LEASES } from '../../base/store/leases.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { git } from '../../services/workspace/git.ts';
import { snapshotWorkingTree } from '../../services/workspace/working-tree.ts';

/** The files of an executor that is at work, read without disturbing it. In a race it is the first one's. */
export async function editsUnderWay(
  project: Project,
  run: string,
): Promise<{ folder: string; tree: string } | undefined> {
  const last = project.history.ofRun(run).findLast(({ type }) => type.startsWith('step.'));
  const lease = project.leases.heldFor(run).find(({ name }) => name.startsWith(`${CHECKOUT_LEASES}work-`));
  if (last?.type !== 'step.started' || last.action !== 'build' || !lease) return undefined;
  const folder = join(project.poolFolder, lease.name.slice(CHECKOUT_LEASES.length));
  const { copy } = project.runs.spec(run).config;
  // The checkout may be half made, or its files may vanish while git reads them. The last commit is then shown.
  const tree = await snapshotWorkingTree(folder, ['**/node_modules/**', '**/.venv/**', ...copy]).catch(() => undefined);
  return tree === undefined ? undefined : { folder, tree };
}

/** A commit of what an executor had written when the run was cancelled. */
export async function cutOffEdits({ root, history }: Project, { id, status }: RunResult): Promise<string | undefined> {
  if (status !== 'cancelled') return undefined;
  const last = history.find(id, 'step.started').findLast(({ action }) => action !== 'examine');
  if (last?.action !== 'build') return undefined;
  const listing = ['for-each-ref', '--sort=-committerdate', '--count=1', '--format=%(objectname)'];
  return (await git(root, [...listing, `refs/hive/interrupted/${id}`])) || undefined;
}
