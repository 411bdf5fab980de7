/** A small fault that no test noticed. Evidence from before Hive stored `kind` and `code` has only `change`. */
interface Survivor {
  change: string;
  kind?: string;
  /** The expression or the statement that held the fault, in backticks. */
  code?: string;
}

const TESTS: Record<string, (code: string) => string> = {
  boundary: (code) => `Test the case in which both sides of ${code} are equal.`,
  never: (code) => `Test what happens when ${code} holds.`,
  always: (code) => `Test what happens when ${code} does not hold.`,
  operator: (code) => `Test a case in which the result of ${code} matters.`,
  dropped: (code) => `Test the effect of ${code}: the tests pass without it.`,
  entry: (code) => `Test that ${code} is there: the tests pass without it.`,
  constant: (code) => `Test for the value ${code}: the tests pass with another.`,
  text: (code) => `Test for the text ${code}: the tests pass with another.`,
  returned: (code) => `Test the returned ${code}: the tests pass if nothing is returned.`,
};

export function whatToTest({ change, kind = '', code }: Survivor): string {
  return (code && TESTS[kind]?.(code)) || `Add a test that would notice this mistake: ${change}.`;
}
