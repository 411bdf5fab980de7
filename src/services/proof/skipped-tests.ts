import type { TestResult } from '../ecosystems/inventory.ts';
import type { Comparison, Side } from './comparison.ts';

const MAX_NAMED = 10;

function testsOf({ runs }: Side): TestResult[] {
  return runs.flatMap((run) => run.inventory?.tests ?? []);
}

/** Sentences on the tests that the change adds and that no check runs. */
export function describeSkippedNewTests({ base, candidate }: Comparison): string[] {
  const ran = testsOf(candidate).filter(({ status }) => status !== 'skipped');
  const known = new Set([...testsOf(base), ...ran].map(({ name }) => name));
  const names = [...new Set(testsOf(candidate).flatMap(({ name }) => (known.has(name) ? [] : name)))];
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more new tests are skipped.`] : [];
  return [...names.slice(0, MAX_NAMED).map((name) => `The new test "${name}" is skipped.`), ...more];
}
