import type { Finding } from './outcome.ts';

export interface CheckSummary {
  name: string;
  command: string;
  exitCode: number;
  /** Null where the runner gave no inventory, so that only the exit code was seen. */
  counts: { passed: number; failed: number; skipped: number } | null;
  /** Tests that failed and are listed in `knownFailures`. */
  knownFailures: string[];
  /** Tests that failed and then passed on a rerun. */
  flaky: string[];
}

/** What the tester saw on one tree. No checks means that the project has none. */
export interface Evidence {
  checks: CheckSummary[];
  redToGreen: string[];
  /** Changed test files and test configuration that count only once someone approves them by name. */
  testChanges: (Finding & { file: string })[];
  /** Plain sentences on what the checks could not show. */
  notChecked: string[];
}

export function describeCheck({ name, command, exitCode, counts, knownFailures, flaky }: CheckSummary): string {
  const seen = counts
    ? `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`
    : `exit ${exitCode}; only the exit code was seen`;
  const known = knownFailures.length > 0 ? `; known failures: ${knownFailures.join(', ')}` : '';
  return `${name} (${command}): ${seen}${known}${flaky.length > 0 ? `; flaky: ${flaky.join(', ')}` : ''}`;
}
