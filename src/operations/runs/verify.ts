import type { Setback } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import type { Evidence } from '../../core/evidence.ts';
import { failed, type Passed, rejected } from '../../core/outcome.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import { onErrand } from '../../orchestration/merge-queue/errand.ts';
import type { Project } from '../../orchestration/project.ts';
import { loadSettings } from '../../services/config/load.ts';
import { fetchReceipt } from '../../services/receipts/storage.ts';
import { resolveCommit, workAt } from '../../services/workspace/repository.ts';
import { recheck } from '../../steps/recheck.ts';

/** Checks that a commit's tree has a receipt, then runs the receipt's checks again, trusting no earlier result. */
export async function verify(project: Project, name: string, controls: Controls): Promise<Passed<Evidence> | Setback> {
  const { root } = project;
  const commit = await resolveCommit(root, name);
  const work = commit && (await workAt(root, commit));
  if (!work) throw new UsageError(`"${name}" is not a commit.`);
  const receipt = await fetchReceipt(root, work.tree);
  if (!receipt)
    return rejected('unproven', 'No receipt is bound to its tree: Hive did not verify it, or it has changed since.');
  if (!(await resolveCommit(root, receipt.base))) {
    return failed('environment', `The receipt's base ${receipt.base} is not in this clone. Fetch the whole history.`);
  }
  const { setup, checks, knownFailures, testFiles } = receipt.settings;
  const config = { ...(await loadSettings(root)), setup, checks, knownFailures, testFiles };
  const what = { base: receipt.base, candidate: work.commit, approved: receipt.testChanges };
  return onErrand(project, { ...controls, name: 'verify', config, work }, (step) =>
    recheck(step, what, { ...step.lab, cache: new Map() }),
  );
}
