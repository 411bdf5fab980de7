// Decides which branch a pull request comes from, and which it goes into.

import { firstLine } from '../../base/text/clip.ts';
import { UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { PullPlan } from '../../services/config/run-spec.ts';
import { git, tryGit } from '../../services/workspace/git.ts';
import { currentBranch, isAncestor, resolveCommit, treeOf } from '../../services/workspace/repository.ts';
import { chooseBranch } from './branch-name.ts';
import type { Connection } from './connection.ts';
import { readTemplate } from './template.ts';

const STAY_ON_FORK = 'To open it on the fork, set forge.upstream to false.';

/** The branch that pull requests go into, with its tip as of the last fetch. */
export async function findBase(
  { project, forgeAt, remote, address }: Connection,
  upstream: string | undefined,
  name?: string,
): Promise<{ base: string; tip: string }> {
  const base = name ?? (await currentBranch(project.root)) ?? (await forgeAt(upstream).repository()).defaultBranch;
  const tip = await remote.tip(base, upstream);
  if (tip) return { base, tip };
  const advice = upstream ? STAY_ON_FORK : 'Push it first.';
  throw new UsageError(`${upstream ?? address.remote} has no branch ${base} to open a pull request into. ${advice}`);
}

interface PlannedWork {
  /** The commit or branch that the work starts from. */
  start: string;
  task: string;
  issue?: number;
}

/** The branch that `start` names, as "release" or as "origin/release", if the forge has it. */
async function branchNamedBy(
  { project, remote }: Connection,
  start: string,
  upstream?: string,
): Promise<string | undefined> {
  const { stdout } = await tryGit(project.root, [
    'rev-parse',
    '--verify',
    '--symbolic-full-name',
    '--end-of-options',
    start,
  ]);
  const [, name] = stdout.trim().match(/^refs\/(?:heads|remotes\/[^/]+)\/(.+)/) ?? [];
  return name && (await remote.tip(name, upstream)) ? name : undefined;
}

/** Refuses a start that the forge lacks: the pull request would hold commits that its receipt does not cover. */
export async function planPull(connection: Connection, { start, task, issue }: PlannedWork): Promise<PullPlan> {
  const { project, remote, address, withLock } = connection;
  const commit = await resolveCommit(project.root, start);
  if (!commit) throw new UsageError(`The work cannot start from "${start}", which is not a commit.`);
  const upstream = await connection.findUpstream();
  await withLock(() => remote.fetch(upstream));
  const { base, tip } = await findBase(connection, upstream, await branchNamedBy(connection, start, upstream));
  if (!(await isAncestor(project.root, commit, tip))) {
    const advice = upstream ? STAY_ON_FORK : 'Push them first.';
    throw new UsageError(`The work starts from commits that ${base} on ${upstream ?? address.remote} lacks. ${advice}`);
  }
  // A template that is named but missing is refused now, not after the run.
  await readTemplate(connection, tip);
  const branch = await chooseBranch(connection, { title: firstLine(task, 200), identity: task, issue, upstream });
  if (!upstream && branch === base) {
    throw new UsageError(`${base} is this work's own pull request branch. To add to it, use "hive continue".`);
  }
  return { branch, base, issue, upstream };
}

/** The local branch that is at the commit, the current one first. */
async function usersBranchAt(root: string, commit: string): Promise<string | undefined> {
  const listed = await git(root, [
    'for-each-ref',
    '--format=%(refname:lstrip=2)',
    '--sort=-HEAD',
    '--points-at',
    commit,
    'refs/heads/',
  ]);
  return listed.split('\n').find((name) => name && !name.startsWith('hive/'));
}

/** The user is on the change's own branch, so the base is the default branch, or else the one that the check compared with. */
async function planForCheck(
  connection: Connection,
  { base: start, title }: RunResult,
  commit: string,
): Promise<PullPlan> {
  const { project, remote, forgeAt, address, withLock } = connection;
  const upstream = await connection.findUpstream();
  const target = upstream ?? address.remote;
  await withLock(() => remote.fetch(upstream));
  const { defaultBranch } = await forgeAt(upstream).repository();
  const own = await usersBranchAt(project.root, commit);
  if ((await remote.branchesWith(commit, upstream)).includes(defaultBranch)) {
    throw new UsageError(`${defaultBranch} on ${target} has this change already.`);
  }
  const bases = (await remote.branchesWith(start, upstream)).filter((name) => name === defaultBranch || name !== own);
  const [base, ...others] = bases.includes(defaultBranch) ? [defaultBranch] : bases;
  if (!base || others.length > 0) {
    const count = base ? 'several branches' : 'no other branch';
    throw new UsageError(
      `The check compared with ${start.slice(0, 8)}, which ${count} on ${target} can stand for. Check against ${defaultBranch}.`,
    );
  }
  // Work that is uncommitted, or was committed on a branch that takes pull requests, gets a branch of Hive's.
  const identity = await treeOf(project.root, commit);
  const branch =
    own && own !== base && own !== defaultBranch ? own : await chooseBranch(connection, { title, identity, upstream });
  return { branch, base, upstream, replaces: commit };
}

/** For a run that was started without `--pr`. Its follow-ups get the same branch, until the work is applied. */
export function planForRun(connection: Connection, run: RunResult): Promise<PullPlan> {
  const { runs } = connection.project;
  const earlier = (runs.spec(run.id).thread?.runs ?? []).filter((id) => runs.has(id)).map((id) => runs.find(id));
  const first = earlier.find(({ base, commit }) => commit && base === run.base) ?? run;
  const { check, task } = runs.spec(first.id);
  return check && first.commit
    ? planForCheck(connection, first, first.commit)
    : planPull(connection, { start: run.base, task });
}
