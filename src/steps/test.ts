import { aborted } from 'node:util';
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
  if (outcome.outcome === 'passed' && outcome.value.testChanges.length > 0 && !hasApprover(spec)) {
    return rejected(
      'tampering',
      'What the tests expect was changed, which nobody may approve here.',
      outcome.value.testChanges,
    );
  }
  return mapPassed(outcome, (evidence) => ({ evidence }));
}
