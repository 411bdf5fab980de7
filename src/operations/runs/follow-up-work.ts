// The work that a follow-up starts from.

import { workIn } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import { withHeldTests } from '../../core/held-tests.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { INTEGRATION_BRANCH } from '../../orchestration/loop/integration.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { currentBranch, resolveCommit, workAt, workAtHead } from '../../services/workspace/repository.ts';
import { hasChange, isApplied } from '../history/branch.ts';
import { cutOffEdits } from '../history/live-edits.ts';

/** Whether the user's branch has the change, however it got there. Being on a run's own branch does not count. */
async function isOnUsersBranch(root: string, commit: string): Promise<boolean> {
  const branch = await currentBranch(root);
  if (!branch || (branch.startsWith('hive/') && branch !== INTEGRATION_BRANCH)) return false;
  return (await isApplied(root, commit)) || hasChange(root, commit);
}

/** The newest state of an ended run's files: the user's commits on its branch, else cut-off edits, else its commit. */
async function tipOf(project: Project, result: RunResult): Promise<string | null> {
  const { branch, commit } = result;
  const onBranch = branch && (await resolveCommit(project.root, `refs/heads/${branch}`));
  if (onBranch && onBranch !== commit) return onBranch;
  return (await cutOffEdits(project, result)) ?? commit;
}

/** The proof of a follow-up is from the first run's base, unless that run's work has been applied. */
export async function workToFollowUp(project: Project, earlier: RunResult): Promise<Work & { isApplied: boolean }> {
  const { root, history, runs } = project;
  const finished = history.find(earlier.id, 'step.finished').flatMap(({ outcome }) => workIn(outcome) ?? []);
  const own = finished.findLast(({ commit }) => commit === (earlier.commit ?? earlier.base));
  const { reply, author, conflicts, subject, body, risks, pages } = own ?? runs.spec(earlier.id).given.work;
  const [head, tip] = await Promise.all([workAtHead(root), tipOf(project, earlier)]);
  const work = await workAt(root, tip ?? earlier.base);
  if (!work) throw new UsageError(`The work of run ${earlier.id} is gone from this repository. Start a new run.`);
  // A checked commit is on the user's branch from the start, and its proof is what the follow-up is about.
  const isUsersOwn = runs.spec(earlier.id).check && earlier.status === 'failed';
  if (tip && !isUsersOwn && (await isOnUsersBranch(root, tip))) return { ...head, reply, author, isApplied: true };
  // Each member of a panel has its own held tests, and the later record of a test is the one that counts.
  const onCommit = [runs.spec(earlier.id).given.work, ...finished].filter(
    ({ commit }) => commit === (earlier.commit ?? earlier.base),
  );
  const heldTests = onCommit.toReversed().flatMap((each) => each.heldTests ?? []);
  const carried = { ...work, base: earlier.base, reply, author, conflicts, subject, body, risks, pages };
  return { ...withHeldTests(carried, heldTests), isApplied: false };
}
