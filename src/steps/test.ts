import { aborted } from 'node:util';
import { UNAPPROVED } from '../core/approvals.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { mapPassed, rejected } from '../core/outcome.ts';
import { phasesOf } from '../core/workflow.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import { judge } from '../services/proof/judge.ts';
import type { Step } from './step.ts';

function hasApprover({ config, workflow }: RunSpec): boolean {
  if (config.testChanges === 'reviewer') return phasesOf(workflow).some(({ action }) => action === 'review');
  return config.testChanges === 'person';
}

export async function test(step: Step, { facts: { work } }: StepRequest): Promise<StepOutcome<'test'>> {
  const { spec, surveyBase } = step.context;
  // The checks on the base belong to the run, so cancelling this step only stops waiting for them.
  await Promise.race([surveyBase(), aborted(step.signal, step)]);
  step.signal.throwIfAborted();
  const outcome = await judge(step.checkContext, { base: work.base, candidate: work.commit, prove: spec.prove });
  const changes = outcome.outcome === 'passed' && !hasApprover(spec) ? outcome.value.testChanges : [];
  const unapproved = changes.filter(({ file }) => !spec.check?.approved.includes(file));
  if (unapproved.length > 0) {
    const message = spec.check
      ? UNAPPROVED
      : 'What the tests expect or how work is judged was changed, which nobody may approve here.';
    return rejected('tampering', message, unapproved);
  }
  return mapPassed(outcome, (evidence) => ({ evidence }));
}
