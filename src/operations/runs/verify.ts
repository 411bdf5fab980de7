import type { Setback } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import { failed, type Passed, rejected } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { loadSettings } from '../../services/config/load.ts';
import { approvalsIn } from '../../services/receipts/receipt.ts';
import { fetchReceipt } from '../../services/receipts/storage.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { recheckAlone } from '../../steps/recheck.ts';

/** Checks that a commit's tree has a receipt, then runs the receipt's checks again, trusting no earlier result. */
export async function verify(project: Project, name: string, controls: Controls): Promise<Passed<Evidence> | Setback> {
  const { root } = project;
  const commit = await resolveCommit(root, name);
  if (!commit) throw new UsageError(`"${name}" is not a commit.`);
  const receipt = await fetchReceipt(root, commit);
  if (!receipt)
    return rejected('unproven', 'No receipt is bound to its tree: Hive did not verify it, or it has changed since.');
  if (!(await resolveCommit(root, receipt.base))) {
    return failed('environment', `The receipt's base ${receipt.base} is not in this clone. Fetch the whole history.`);
  }
  const { setup, checks, knownFailures, testFiles } = receipt.settings;
  const config = { ...(await loadSettings(root)), setup, checks, knownFailures, testFiles };
  const context = { ...openStepContext(project, 'verify', config, controls.onEvent), cache: new Map() };
  const what = { base: receipt.base, candidate: commit, approvals: approvalsIn(receipt) };
  return recheckAlone(context, controls.signal ?? new AbortController().signal, what);
}
