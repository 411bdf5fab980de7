import { UsageError } from '../../core/errors.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { git } from '../../services/workspace/git.ts';
import { showBranch } from './branch.ts';
import { editsUnderWay } from './live-edits.ts';
import { timelineOf } from './timeline.ts';

export interface DiffOptions {
  /** An earlier candidate of the run. */
  commit?: string;
  /** Only what this run added to the work that it started from, such as a follow-up's own part. */
  last?: boolean;
}

export interface Diff {
  base: string;
  commit: string | null;
  diff: string;
}

/** Two trees, and the folder whose git knows both. */
interface Sides extends Omit<Diff, 'diff'> {
  folder: string;
  to: string;
}

async function sidesOf(
  project: Project,
  name: string | undefined,
  { commit: wanted, last }: DiffOptions,
): Promise<Sides> {
  const { root, runs, history } = project;
  const branch = await showBranch(project, name);
  if (branch) return { base: branch.base, commit: branch.commit, folder: root, to: branch.commit };
  const result = runs.find(name);
  const candidates = timelineOf(history.ofRun(result.id), result).flatMap(({ commit }) => commit ?? []);
  if (wanted && ![result.commit, ...candidates].includes(wanted)) {
    throw new UsageError(`Run ${result.id} has no candidate ${wanted}.`);
  }
  const given = runs.spec(result.id).given.work;
  const base = last ? given.commit : result.base;
  const isUnderWay = result.status === 'running' || result.status === 'interrupted';
  const latest = candidates.at(-1) ?? (given.commit === given.base ? null : given.commit);
  const commit = wanted ?? (isUnderWay ? latest : result.commit);
  const editing = !wanted && result.status === 'running' ? await editsUnderWay(project, result.id) : undefined;
  return { base, commit, folder: editing?.folder ?? root, to: editing?.tree ?? commit ?? base };
}

/** The change of a run, with the executor's present files while it works, or what a branch would bring. */
export async function diffOfRun(project: Project, name?: string, options: DiffOptions = {}): Promise<Diff> {
  const { base, commit, folder, to } = await sidesOf(project, name, options);
  return { base, commit, diff: await git(folder, ['diff-tree', '-p', '-M', base, to]) };
}

/** The same as a patch that `git apply` takes, byte for byte. */
export async function patchOfRun(project: Project, name?: string, options: DiffOptions = {}): Promise<Buffer> {
  const { base, folder, to } = await sidesOf(project, name, options);
  const patch = await git(folder, ['diff-tree', '-p', '-M', '--binary', base, to], { encoding: 'latin1' });
  return Buffer.from(patch && `${patch}\n`, 'latin1');
}
