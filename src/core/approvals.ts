import { UNAPPROVED_GAPS } from './gaps.ts';
import type { TestChange } from './schemas/evidence.ts';
import type { Failure, RunResult } from './schemas/run.ts';

/** Consent to a changed test file. With `tests` it covers only those; without, all that the file's change affects. */
export type Approval = Pick<TestChange, 'file' | 'tests'>;

/**
 * An approval counts only for the tests that its giver was shown. So where a file was approved because of one test,
 * and another test in it was weakened too, a later change that breaks the second test needs a new approval.
 */
export function isApproved({ file, tests = [] }: TestChange, approvals: Approval[]): boolean {
  const given = approvals.filter((approval) => approval.file === file);
  return given.length > 0 && tests.every((test) => given.some((approval) => approval.tests?.includes(test) ?? true));
}

export function awaitsPlanApproval({ waitsFor, steps }: RunResult): boolean {
  // Steps of format 1 have no action.
  const last = steps.findLast(({ action }) => action !== 'custom');
  return waitsFor === 'approval' && (last?.action ? last.action === 'plan' : last?.phase === 'planner');
}

/** Ends the message of a refusal that the user's approval of its findings' files would lift. */
export const UNAPPROVED = 'Tests were changed without approval.';

/** Whether a check failed only for want of the user's approval of its findings' files. */
export function isForApproval(failure: Failure | null): boolean {
  return failure?.message === UNAPPROVED || failure?.message === UNAPPROVED_GAPS;
}
