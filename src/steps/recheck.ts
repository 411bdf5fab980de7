import type { Setback } from '../core/engine.ts';
import type { Evidence } from '../core/evidence.ts';
import { type Passed, rejected } from '../core/outcome.ts';
import type { Lab } from '../services/proof/context.ts';
import { judge } from '../services/proof/judge.ts';
import { faultOf, type Step } from './step.ts';

export interface Recheck {
  base: string;
  candidate: string;
  /** The test changes that were approved when the work was reviewed. */
  approved: string[];
}

/** Judges reviewed work again, as on a merged tree. Nobody is asked anything new, so only earlier approvals count. */
export async function recheck(step: Step, what: Recheck, lab: Lab = step.lab): Promise<Passed<Evidence> | Setback> {
  const judged = await judge(lab, { ...what, prove: false }).catch((error: unknown) => {
    step.signal.throwIfAborted();
    return faultOf(error);
  });
  const outcome = step.context.secrets.hideIn(step.diagnosis() ?? judged);
  if (outcome.outcome !== 'passed') return outcome;
  if (outcome.value.checks.length === 0) return rejected('check_failed', 'The project has no check to run.');
  const unapproved = outcome.value.testChanges.filter(({ file }) => !what.approved.includes(file));
  return unapproved.length > 0 ? rejected('tampering', 'Tests were changed without approval.', unapproved) : outcome;
}
