import { UsageError } from '../../core/errors.ts';
import type { ChangedFile } from '../../core/schemas/change.ts';
import { sha } from '../../core/schemas/facts.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { changedFiles } from '../../services/workspace/changed-files.ts';
import { git, tryGit } from '../../services/workspace/git.ts';
import { isAncestor } from '../../services/workspace/repository.ts';
import { baseOfIncoming, requireCommit, tipOf } from './branch.ts';
import { cutOffEdits, editsUnderWay } from './live-edits.ts';
import { baseOfCandidate, timelineOfRun } from './timeline.ts';

export interface DiffOptions {
  /** An earlier candidate of the run. */
  commit?: string;
  /** Compares with this candidate instead of the base. */
  since?: string;
  /** Only what this run added to the work that it started from, such as a follow-up's own part. */
  last?: boolean;
  /** Lists the changed files too. */
  files?: boolean;
}

export interface Diff {
  base: string;
  commit: string | null;
  diff: string;
  files?: ChangedFile[];
}

/** Two trees, and the folder whose git knows both. */
interface Sides extends Pick<Diff, 'base' | 'commit'> {
  folder: string;
  to: string;
}

function candidatesOf(project: Project, result: RunResult): string[] {
  return timelineOfRun(project, result).flatMap(({ commit }) => commit ?? []);
}

/** A request may name only commits of the run or the branch that it is about. */
async function requireCandidate(project: Project, name: string | undefined, commit: string): Promise<void> {
  const tip = await tipOf(project, name);
  if (tip) {
    const isOnIt = sha.safeParse(commit).success && (await isAncestor(project.root, commit, tip));
    if (!isOnIt) throw new UsageError(`The branch ${name} has no commit ${commit}.`);
    return;
  }
  const result = project.runs.find(name);
  if (![result.commit, ...candidatesOf(project, result)].includes(commit)) {
    throw new UsageError(`Run ${result.id} has no candidate ${commit}.`);
  }
}

function baseOf({ runs, history }: Project, { id, base }: RunResult, { commit, since, last }: DiffOptions): string {
  if (since) return since;
  if (last) return runs.spec(id).given.work.commit;
  // A loop's candidate has another base than its run's where the branch moved before it landed.
  return (commit && baseOfCandidate(history.ofRun(id), commit)) || base;
}

async function sidesOfRun(project: Project, result: RunResult, options: DiffOptions): Promise<Sides> {
  const { root, runs } = project;
  const wanted = options.commit;
  const given = runs.spec(result.id).given.work;
  const base = baseOf(project, result, options);
  const isUnderWay = result.status === 'running' || result.status === 'interrupted';
  const latest = candidatesOf(project, result).at(-1) ?? (given.commit === given.base ? null : given.commit);
  const commit = wanted ?? (isUnderWay ? latest : result.commit);
  for (const side of [base, commit]) if (side) await requireCommit(root, side);
  const editing = !wanted && result.status === 'running' ? await editsUnderWay(project, result.id) : undefined;
  const cutOff = wanted ? undefined : await cutOffEdits(project, result);
  return { base, commit, folder: editing?.folder ?? root, to: editing?.tree ?? cutOff ?? commit ?? base };
}

async function sidesOf(project: Project, name: string | undefined, options: DiffOptions): Promise<Sides> {
  const { root, runs } = project;
  for (const named of [options.commit, options.since]) if (named) await requireCandidate(project, name, named);
  const tip = await tipOf(project, name);
  if (!tip) return sidesOfRun(project, runs.find(name), options);
  const commit = options.commit ?? tip;
  const base = options.since ?? (await baseOfIncoming(root, commit));
  return { base, commit, folder: root, to: commit };
}

/** The change of a run, with the executor's present files while it works, or what a branch would bring. */
export async function diffOfRun(project: Project, name?: string, options: DiffOptions = {}): Promise<Diff> {
  const { base, commit, folder, to } = await sidesOf(project, name, options);
  const diff = await git(folder, ['diff-tree', '-p', '-M', base, to]);
  return { base, commit, diff, files: options.files ? await changedFiles(folder, base, to) : undefined };
}

/** The text of a file in a candidate, or null if it has no such file. */
export async function fileOfRun(project: Project, name: string, commit: string, path: string): Promise<string | null> {
  await requireCandidate(project, name, commit);
  const { code, stdout } = await tryGit(project.root, ['cat-file', 'blob', `${commit}:${path}`]);
  return code === 0 ? stdout : null;
}

/** The same as a patch that `git apply` takes, byte for byte. */
export async function patchOfRun(project: Project, name?: string, options: DiffOptions = {}): Promise<Buffer> {
  const { base, folder, to } = await sidesOf(project, name, options);
  const patch = await git(folder, ['diff-tree', '-p', '-M', '--binary', base, to], { encoding: 'latin1' });
  return Buffer.from(patch && `${patch}\n`, 'latin1');
}
