import type { CheckSummary, Evidence, Proof } from './schemas/evidence.ts';

export function proofOf({ checks, notChecked, gapsToApprove, testChanges, ...rest }: Evidence): Proof {
  return { ...rest, testChanges: testChanges.map(({ file }) => file) };
}

export function describeCheck({ name, command, exitCode, counts, knownFailures, flaky }: CheckSummary): string {
  const seen = counts
    ? `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`
    : `exit ${exitCode}; only the exit code was seen`;
  const known = knownFailures.length > 0 ? `; known failures: ${knownFailures.join(', ')}` : '';
  return `${name} (${command}): ${seen}${known}${flaky.length > 0 ? `; flaky: ${flaky.join(', ')}` : ''}`;
}
