import type { Setback } from '../../core/engine.ts';
import { EnvironmentError } from '../../core/errors.ts';
import { type Passed, passed, rejected } from '../../core/outcome.ts';
import type { Config } from '../../services/config/schema.ts';
import { receiptOfMerge } from '../../services/receipts/receipt.ts';
import { writeReceipt } from '../../services/receipts/storage.ts';
import { advance, merge } from '../../services/workspace/merge.ts';
import { isAncestor, workAt } from '../../services/workspace/repository.ts';
import { LANDING_LEASE } from '../../steps/land.ts';
import { recheck } from '../../steps/recheck.ts';
import type { Controls } from '../engines/run-context.ts';
import type { Project } from '../project.ts';
import { onErrand } from './errand.ts';

interface Joining extends Controls {
  branch: string;
  commit: string;
  message: string;
  config: Config;
  /** The test changes in `commit` that need no further approval. */
  approved(): Promise<string[]>;
}

export interface Joined {
  tip: string;
  how: 'already there' | 'fast-forward' | 'checked merge';
}

async function joinNow(project: Project, joining: Joining): Promise<Passed<Joined> | Setback> {
  const { root } = project;
  const { branch, commit, message, config } = joining;
  const work = await workAt(root, `refs/heads/${branch}`);
  if (!work) throw new EnvironmentError(`The branch ${branch} has no commit.`);
  const { base } = work;
  if (await isAncestor(root, commit, base)) return passed({ tip: base, how: 'already there' });

  const merged = await merge(root, base, commit, message);
  if ('conflicts' in merged)
    return rejected('conflict', `It conflicts with ${branch} in ${merged.conflicts.join(', ')}.`);
  if (!merged.isFastForward) {
    const what = { base, candidate: merged.commit, approved: await joining.approved() };
    const checked = await onErrand(project, { ...joining, name: 'merge', work }, (step) => recheck(step, what));
    if (checked.outcome !== 'passed') return { ...checked, message: `Merged with ${branch}: ${checked.message}` };
    await writeReceipt(root, receiptOfMerge({ tree: merged.tree, base, evidence: checked.value }, config, message));
  }
  await advance(root, branch, base, merged.commit);
  return passed({ tip: merged.commit, how: merged.isFastForward ? 'fast-forward' : 'checked merge' });
}

/** Brings a commit onto a branch. If that takes a merge, the merged tree must pass the checks, or nothing changes. */
export function join(project: Project, joining: Joining): Promise<Passed<Joined> | Setback> {
  return project.leases.exclusively(LANDING_LEASE, () => joinNow(project, joining), joining.signal);
}
