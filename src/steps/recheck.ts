import { refuseUnapproved } from '../core/approvals.ts';
import type { Setback } from '../core/engine.ts';
import { whyUnverified } from '../core/evidence.ts';
import type { Passed } from '../core/outcome.ts';
import { rejected } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import { prove } from '../services/proof/prove.ts';
import type { StepContext } from './context.ts';
import type { Recheck } from './merge-request.ts';
import { faultOf, Step } from './step.ts';

/** Proves a change without a reviewer, as for a merged tree. Only the approvals that are given count. */
export async function recheck(
  step: Step<StepContext>,
  { base, candidate, approvals, allowsNoChecks, policy }: Recheck,
): Promise<Passed<Evidence> | Setback> {
  const judged = await prove(
    step.checkContext,
    { base, candidate },
    { excuses: 'unrelated', verdictOnly: true, ...policy },
  ).catch((error: unknown) => {
    step.signal.throwIfAborted();
    return faultOf(error);
  });
  const outcome = step.context.secrets.hideIn(step.diagnosis() ?? judged);
  if (outcome.outcome !== 'passed') return outcome;
  const unproven = whyUnverified(outcome.value);
  if (unproven && !allowsNoChecks) return rejected('check_failed', unproven);
  return refuseUnapproved(outcome.value.testChanges, approvals) ?? outcome;
}

/** `recheck` in a step of its own, for work that is no phase of a run. */
export function recheckAlone(context: StepContext, signal: AbortSignal, what: Recheck): ReturnType<typeof recheck> {
  const step = new Step(context, new Date().toISOString().replaceAll(':', ''), 'tester', signal);
  return recheck(step, what).finally(() => step.close());
}
