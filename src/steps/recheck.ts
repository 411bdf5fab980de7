import { awaitingApproval, isApproved } from '../core/approvals.ts';
import type { Setback } from '../core/engine.ts';
import type { Passed } from '../core/outcome.ts';
import { rejected } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import { judge } from '../services/proof/judge.ts';
import type { StepContext } from './context.ts';
import type { Recheck } from './merge-request.ts';
import { faultOf, Step } from './step.ts';

/** Proves a change without a reviewer, as for a merged tree. Only the approvals that are given count. */
export async function recheck(
  step: Step<StepContext>,
  { base, candidate, approvals, allowsNoChecks, onlyTestFilesNeedApproval, withDepth }: Recheck,
): Promise<Passed<Evidence> | Setback> {
  const judged = await judge(step.checkContext, {
    base,
    candidate,
    prove: false,
    verdictOnly: !withDepth,
    onlyTestFilesNeedApproval,
  }).catch((error: unknown) => {
    step.signal.throwIfAborted();
    return faultOf(error);
  });
  const outcome = step.context.secrets.hideIn(step.diagnosis() ?? judged);
  if (outcome.outcome !== 'passed') return outcome;
  const { checks, testChanges } = outcome.value;
  if (checks.length === 0 && !allowsNoChecks) return rejected('check_failed', 'The project has no check to run.');
  const unapproved = testChanges.filter((change) => !isApproved(change, approvals));
  return unapproved.length > 0
    ? awaitingApproval('tampering', 'Tests were changed without approval.', unapproved)
    : outcome;
}

/** `recheck` in a step of its own, for work that is no phase of a run. */
export function recheckAlone(context: StepContext, signal: AbortSignal, what: Recheck): ReturnType<typeof recheck> {
  const step = new Step(context, new Date().toISOString().replaceAll(':', ''), 'tester', signal);
  return recheck(step, what).finally(() => step.close());
}
