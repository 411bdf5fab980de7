import { Breaker } from '../agents/breaker.ts';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import type { Action } from '../core/facts.ts';
import { spentBudget } from './budget.ts';
import { build } from './build.ts';
import type { RunContext } from './context.ts';
import { custom } from './custom.ts';
import { land } from './land.ts';
import { plan } from './plan.ts';
import { architect, pm, reflect, scout } from './planning.ts';
import { review } from './review.ts';
import { faultOf, type Step } from './step.ts';
import { test } from './test.ts';

type Handlers = { [A in Action]: (step: Step, request: StepRequest) => Promise<StepOutcome<A>> };

const HANDLERS: Handlers = { plan, build, test, review, custom, land, pm, scout, architect, reflect };

/** Why the step's agent is not to be called at all. */
export function objection(context: RunContext, { agent, fallbacks }: StepRequest): Setback | undefined {
  if (agent === null) return undefined;
  const breaker = new Breaker(context.project.state);
  const outage = fallbacks.some((other) => !breaker.outage(other)) ? breaker.outage(agent) : undefined;
  return outage ? { ...outage, passedOver: true } : spentBudget(context);
}

/** The wrapper around every phase: whatever it throws or writes as a diagnostic is a failure. Rejects only if cancelled. */
export async function perform(step: Step, request: StepRequest): Promise<StepOutcome> {
  const { project, secrets } = step.context;
  const returned = await HANDLERS[request.phase.action](step, request).catch((error: unknown) => {
    step.signal.throwIfAborted();
    return faultOf(error);
  });
  const isExplained = returned.outcome === 'failed' && step.usage !== undefined;
  const diagnosis = isExplained ? undefined : step.diagnosis();
  const outcome = diagnosis ? { ...diagnosis, work: 'work' in returned ? returned.work : undefined } : returned;
  if (request.agent !== null && step.usage) new Breaker(project.state).record(request.agent, outcome);
  return secrets.hideIn(outcome);
}
