import { aborted } from 'node:util';
import { awaitingApproval } from '../core/approvals.ts';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import type { Facts } from '../core/facts.ts';
import { mapPassed, type Passed, passed, type Rejected, rejected } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import { phasesOf } from '../core/workflow.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import { openBench } from '../services/proof/given-tests.ts';
import { judge } from '../services/proof/judge.ts';
import { WAITING_FOR_BASE } from '../services/proof/sides.ts';
import { sitExam } from './exam.ts';
import { findDisputes } from './held-tests.ts';
import type { Step } from './step.ts';
import { judgeGaps } from './strict.ts';

function hasApprover({ config, workflow }: RunSpec): boolean {
  if (config.testChanges === 'reviewer') return phasesOf(workflow).some(({ action }) => action === 'review');
  return config.testChanges === 'person';
}

function refuseTestChanges(spec: RunSpec, { testChanges }: Evidence): Rejected | undefined {
  const unapproved = hasApprover(spec) ? [] : testChanges.filter(({ file }) => !spec.check?.approved.includes(file));
  if (unapproved.length === 0) return undefined;
  if (spec.check) return awaitingApproval('tampering', 'Tests were changed without approval.', unapproved);
  const message = 'What the tests expect or how work is judged was changed, which nobody may approve here.';
  return rejected('tampering', message, unapproved);
}

/** Adds what became of the tests that a reviewer or an examiner wrote. */
async function withGivenTests(step: Step, facts: Facts, evidence: Evidence): Promise<Passed<Evidence> | Setback> {
  const { base, commit, heldTests = [] } = facts.work;
  if (heldTests.length === 0 && !facts.exam) return passed(evidence);
  const bench = await openBench(step.checkContext, base, commit);
  const disputes = await findDisputes(heldTests, bench);
  const others = evidence.testChanges.filter(({ file }) => !disputes.some((dispute) => dispute.file === file));
  return sitExam(bench, facts, { ...evidence, testChanges: [...others, ...disputes] });
}

/** The checks on the base belong to the run, so cancelling this step only stops waiting for them. */
async function waitForBase(step: Step): Promise<void> {
  step.activity(WAITING_FOR_BASE);
  await Promise.race([step.context.surveyBase(), aborted(step.signal, step)]);
}

export async function test(step: Step, { facts }: StepRequest): Promise<StepOutcome<'test'>> {
  const { spec } = step.context;
  const { base, commit: candidate } = facts.work;
  const survey = waitForBase(step);
  // After an agent's step the base has had a head start, and a red one would have to run again if it were overlapped.
  if (!spec.check) await step.timed(WAITING_FOR_BASE, () => survey);
  step.signal.throwIfAborted();
  const what = { base, candidate, prove: spec.prove, survey: spec.check && survey };
  const judged = await judge(step.checkContext, what);
  const outcome = judged.outcome === 'passed' ? await withGivenTests(step, facts, judged.value) : judged;
  if (outcome.outcome !== 'passed') return outcome;
  const verdict = refuseTestChanges(spec, outcome.value) ?? judgeGaps(spec, facts, outcome.value);
  return mapPassed(verdict, (evidence) => ({ evidence }));
}
