import type { StepOutcome, StepRequest } from '../core/engine.ts';
import type { Action } from '../core/schemas/facts.ts';
import { build } from './build.ts';
import { custom } from './custom.ts';
import { land } from './land.ts';
import { plan } from './plan.ts';
import { architect, pm, reflect, scout } from './planning.ts';
import { review } from './review.ts';
import { faultOf, type Step } from './step.ts';
import { test } from './test.ts';

type Handlers = { [A in Action]: (step: Step, request: StepRequest) => Promise<StepOutcome<A>> };

const HANDLERS: Handlers = { plan, build, test, review, custom, land, pm, scout, architect, reflect };

/** The wrapper around every phase: whatever it throws or writes as a diagnostic is a failure. Rejects only if cancelled. */
export async function perform(step: Step, request: StepRequest): Promise<StepOutcome> {
  const returned = await HANDLERS[request.phase.action](step, request).catch((error: unknown) => {
    step.signal.throwIfAborted();
    return faultOf(error);
  });
  const isExplained = returned.outcome === 'failed' && step.usage !== undefined;
  const diagnosis = isExplained ? undefined : step.diagnosis();
  const outcome = diagnosis ? { ...diagnosis, work: 'work' in returned ? returned.work : undefined } : returned;
  return step.context.secrets.hideIn(outcome);
}
