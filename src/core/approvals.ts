import { type Rejected, type RejectionKind, rejected } from './outcome.ts';
import type { TestChange } from './schemas/evidence.ts';
import type { Finding } from './schemas/finding.ts';
import type { RunResult } from './schemas/run.ts';

/** Consent to a changed test file. With `tests` it covers only those; without, all that the file's change affects. */
export type Approval = Pick<TestChange, 'file' | 'tests'>;

/**
 * An approval counts only for the tests that its giver was shown. So where a file was approved because of one test,
 * and another test in it was weakened too, a later change that breaks the second test needs a new approval.
 */
function isApproved({ file, tests = [] }: TestChange, approvals: Approval[]): boolean {
  const given = approvals.filter((approval) => approval.file === file);
  return given.length > 0 && tests.every((test) => given.some((approval) => approval.tests?.includes(test) ?? true));
}

export function awaitsPlanApproval({ waitsFor, steps }: RunResult): boolean {
  return waitsFor === 'approval' && steps.findLast(({ action }) => action !== 'custom')?.action === 'plan';
}

/** A refusal that the user's approval of the findings' files would lift. `others` need no approval. */
export function awaitingApproval(
  kind: RejectionKind,
  message: string,
  findings: Finding[],
  others: Finding[] = [],
): Rejected {
  const needsApproval = [...new Set(findings.flatMap(({ file }) => file ?? []))];
  return { ...rejected(kind, message, [...findings, ...others]), needsApproval };
}

/** The one rule for changed tests and gates. Undefined where each is approved. */
export function refuseUnapproved(
  changes: TestChange[],
  approvals: Approval[],
  others: Finding[] = [],
): Rejected | undefined {
  const unapproved = changes.filter((change) => !isApproved(change, approvals));
  if (unapproved.length === 0) return undefined;
  const message = `These changes need approval: ${unapproved.map(({ file }) => file).join(', ')}`;
  return awaitingApproval('tampering', message, unapproved, others);
}
