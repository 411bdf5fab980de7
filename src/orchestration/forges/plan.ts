// Decides where a pull request goes, before any work is paid for.

import { firstLine } from '../../base/text/clip.ts';
import { UsageError } from '../../core/errors.ts';
import type { PullPlan } from '../../services/config/run-spec.ts';
import { currentBranch, isAncestor } from '../../services/workspace/repository.ts';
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

export interface PlannedWork {
  /** The commit that the work starts from. */
  start: string;
  task: string;
  issue?: number;
}

/** Refuses a start that the forge lacks: the pull request would hold commits that its receipt does not cover. */
export async function planPull(connection: Connection, { start, task, issue }: PlannedWork): Promise<PullPlan> {
  const { project, remote, address, withLock } = connection;
  const upstream = await connection.findUpstream();
  await withLock(() => remote.fetch(upstream));
  const { base, tip } = await findBase(connection, upstream);
  if (!(await isAncestor(project.root, start, tip))) {
    const advice = upstream ? STAY_ON_FORK : 'Push them first.';
    throw new UsageError(`The work starts from commits that ${base} on ${upstream ?? address.remote} lacks. ${advice}`);
  }
  // A template that is named but missing is refused now, not after the run.
  await readTemplate(connection, tip);
  const branch = await chooseBranch(connection, { title: firstLine(task, 200), identity: task, issue, upstream });
  return { branch, base, issue, upstream };
}
