import type { TestChange } from './schemas/evidence.ts';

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
