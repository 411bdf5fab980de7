import { aborted } from 'node:util';
import { refuseUnapproved } from '../core/approvals.ts';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import type { Facts } from '../core/facts.ts';
import { mapPassed, type Passed, passed, type Rejected, rejected } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import { phasesOf, type Workflow } from '../core/workflow.ts';
import type { CheckDraft, LoopSpec, RunSpec, TaskDraft } from '../services/config/run-spec.ts';
import { openTestedTree } from '../services/proof/given/tests.ts';
import type { Policy } from '../services/proof/policy.ts';
import { prove } from '../services/proof/prove.ts';
import { sitExam } from './exam.ts';
import { findDisputes } from './held-tests.ts';
import type { Step } from './step.ts';
import { judgeGaps } from './strict.ts';

const WAITING_FOR_BASE = 'waiting for the checks on the base';

function hasReviewer(workflow: Workflow): boolean {
  return phasesOf(workflow).some(({ action }) => action === 'review');
}

function hasApprover({ config, workflow }: Pick<RunSpec, 'config' | 'workflow'>): boolean {
  return config.testChanges === 'reviewer' ? hasReviewer(workflow) : config.testChanges === 'person';
}

function refuseTestChanges(spec: RunSpec, { testChanges }: Evidence): Rejected | undefined {
  if (hasApprover(spec) || testChanges.length === 0) return undefined;
  if (spec.check)
    return refuseUnapproved(
      testChanges,
      spec.check.approved.map((file) => ({ file })),
    );
  const message = 'Tests or their settings were changed, and this run has nobody who may approve that.';
  return rejected('tampering', message, testChanges);
}

export function policyOf(spec: TaskDraft | CheckDraft | LoopSpec): Policy {
  const { check, config, workflow, prove: demandsRedToGreen } = spec;
  // In a run the task may be to mend an old failure, which only a reviewer can tell.
  if (!check) return { excuses: hasReviewer(workflow) ? 'unrelated' : 'none', demandsRedToGreen };
  return {
    excuses: config.strict ? 'none' : 'unrelated',
    demandsRedToGreen,
    isQuick: check.isQuick,
    reuses: check.isFresh ? 'nothing' : 'verdict',
    approved: hasApprover(spec) ? undefined : check.approved,
  };
}

/** Adds what became of the tests that a reviewer or an examiner wrote. */
async function withGivenTests(step: Step, facts: Facts, evidence: Evidence): Promise<Passed<Evidence> | Setback> {
  const { base, commit, heldTests = [] } = facts.work;
  if (heldTests.length === 0 && !facts.exam) return passed(evidence);
  const tested = await openTestedTree(step.checkContext, { base, candidate: commit });
  const disputes = await findDisputes(heldTests, tested);
  const others = evidence.testChanges.filter(({ file }) => !disputes.some((dispute) => dispute.file === file));
  return sitExam(tested, facts, { ...evidence, testChanges: [...others, ...disputes] });
}

/** The checks on the base belong to the run, so cancelling this step only stops waiting for them. */
async function waitForBase(step: Step): Promise<void> {
  step.activity(WAITING_FOR_BASE);
  await Promise.race([step.context.surveyBase(), aborted(step.signal, step)]);
}

export async function test(step: Step, { facts }: StepRequest): Promise<StepOutcome<'test'>> {
  const { spec } = step.context;
  const { base, commit: candidate } = facts.work;
  if (!spec.check) await step.timed(WAITING_FOR_BASE, () => waitForBase(step));
  step.signal.throwIfAborted();
  const judged = await prove(step.checkContext, { base, candidate }, policyOf(spec));
  const outcome = judged.outcome === 'passed' ? await withGivenTests(step, facts, judged.value) : judged;
  if (outcome.outcome !== 'passed') return outcome;
  const verdict = refuseTestChanges(spec, outcome.value) ?? judgeGaps(spec, facts, outcome.value);
  return mapPassed(verdict, (evidence) => ({ evidence }));
}
