import * as z from 'zod';

const testResult = z.object({
  /** The path in the repository, or else the package or class, or empty. */
  file: z.string(),
  /** With the names of the suites around it. */
  name: z.string(),
  /** Without them. */
  title: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  message: z.string().optional(),
  /** It lives in a source file, as a doctest does. */
  inline: z.boolean().optional(),
  /** Set where Hive knows only what its package uses. Go's also stands as its `file`. */
  package: z.string().optional(),
  /** It passed only when it was tried again. */
  flaky: z.boolean().optional(),
  /** Its title is not written in its file, as that of a table's row is not. */
  generated: z.boolean().optional(),
});

const problem = z.object({
  file: z.string(),
  message: z.string(),
  /** The runner's own process ended before its last test. */
  unfinished: z.boolean().optional(),
});

export const inventorySchema = z.object({
  tests: z.array(testResult),
  /** What failed outside any test: a file that does not load, a crash. `file` is empty where it is the whole run. */
  broken: z.array(problem),
  /** Files whose process left with 0 before the runner was done with it. */
  cutShort: z.array(problem),
});

export type TestResult = z.infer<typeof testResult>;
export type Inventory = z.infer<typeof inventorySchema>;

export function emptyInventory(): Inventory {
  return { tests: [], broken: [], cutShort: [] };
}

export function mergeInventories(parts: Inventory[]): Inventory {
  return {
    tests: parts.flatMap((part) => part.tests),
    broken: parts.flatMap((part) => part.broken),
    cutShort: parts.flatMap((part) => part.cutShort),
  };
}

export function testsWith(inventory: Inventory | null, status: TestResult['status']): TestResult[] {
  return inventory?.tests.filter((test) => test.status === status) ?? [];
}

export function identityOf({ file, name }: Pick<TestResult, 'file' | 'name'>): string {
  return `${file}\0${name}`;
}
