import type { CheckSummary, Evidence, Proof } from './schemas/evidence.ts';

export function proofOf({ checks, notChecked, gapsToApprove, ranNoTest, testChanges, ...rest }: Evidence): Proof {
  return { ...rest, testChanges: testChanges.map(({ file }) => file) };
}

export function describeCheck({ name, command, exitCode, counts, knownFailures, flaky }: CheckSummary): string {
  const seen = counts
    ? `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`
    : `exit ${exitCode}; only the exit code was seen`;
  const known = knownFailures.length > 0 ? `; known failures: ${knownFailures.join(', ')}` : '';
  return `${name} (${command}): ${seen}${known}${flaky.length > 0 ? `; flaky: ${flaky.join(', ')}` : ''}`;
}

/** Why the evidence proves nothing, where the checks passed without showing anything. */
export function whyUnverified({ checks, ranNoTest, notChecked }: Evidence): string | undefined {
  if (checks.length === 0) return notChecked[0] ?? 'The project has no check to run.';
  return ranNoTest ? 'The checks passed, but Hive saw them run no test.' : undefined;
}
