// What the judge may ask for, and what it then gets.
import * as z from 'zod';
import { digest } from '../../base/text/digest.ts';
import { callerSchema } from '../checkouts/calls.ts';
import { inventorySchema, type TestResult } from '../ecosystems/inventory.ts';
import type { Splice } from '../source/language.ts';
import type { Edit } from '../source/overlay.ts';

/** The tests to run. A runner that cannot leave the others out runs them too. */
export interface Selection {
  files?: string[];
  tests?: Pick<TestResult, 'name' | 'title'>[];
  /** The tests in `files` that need not run. */
  idle?: Pick<TestResult, 'file' | 'name'>[];
}

/** One run of the checks in a clean checkout. Two that differ only in `what` are made once. */
export interface Experiment {
  /** Names it for a person. */
  what: string;
  side: 'base' | 'candidate';
  /** Laid over that side's tree. */
  overlay?: Edit[];
  only?: Selection;
  /** The names of the checks to run. By default all. */
  checks?: string[];
  /** The checks go on after failed tests. */
  goesOn?: boolean;
  /** A linter in a check's command still runs, although only some tests do. */
  keepsLinters?: boolean;
  /** No runner is watched, so only exit codes are seen. */
  unwatched?: boolean;
  /** Notes who uses which file, and follows the changed statements of these files. */
  trace?: string[];
  /** Makes the changed statements, or the start of each touched function, leave a mark in these files. */
  marks?: { on: 'statements' | 'entries'; files: string[] };
  /** Code that Hive or a model made up takes part, so it is confined. */
  confined?: {
    alter?: Record<string, Splice[]>;
    stopsAtFailure?: boolean;
    /** A run that takes longer counts as hung. */
    patienceMs?: number;
    memoryBytes?: number;
    /** Finds the line of hive.yaml that would allow what the run is refused. */
    explains?: boolean;
  };
  /** An earlier proof's observation will do. */
  mayBeCached?: boolean;
  /** No other run of the project's checks may be under way. */
  alone?: boolean;
  /** Tells a repetition from the first time. */
  attempt?: number;
}

export function keyOfExperiment({ what, mayBeCached, ...experiment }: Experiment): string {
  return digest(experiment);
}

const texts = z.array(z.string());

const checkRunSchema = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.number(),
  /** The exit code is not 0, and what the runner reported does not account for that. */
  badExit: z.boolean(),
  /** Set where its program was missing or it was killed. The machine, not the tree, may then be why it failed. */
  machineFault: z.enum(['missing', 'killed']).optional(),
  output: z.string(),
  /** Null where no runner was seen. */
  inventory: inventorySchema.nullable(),
  /** It was red without a failed test, and then green under `reruns`. */
  isFlaky: z.boolean().optional(),
  /** The project's files that it loaded from outside its checkout. */
  foreignCode: texts,
  milliseconds: z.number(),
  /** Its runner can be told to run only some files. */
  selectsFiles: z.boolean().optional(),
  isolatesFiles: z.boolean().optional(),
  /** See checkouts/uses.ts. */
  uses: z.record(z.string(), texts).optional(),
  callers: z.array(callerSchema).optional(),
  /** What tracers and marks told. See judge/lines.ts. */
  facts: texts.optional(),
  /** What its tests lack in order to load, and no change to the code would provide. */
  missing: z.array(z.object({ what: z.string(), remedy: z.string() })).optional(),
  confined: z.object({ hung: z.boolean(), peakBytes: z.number(), allowingLine: z.string().optional() }).optional(),
});
export type CheckRun = z.infer<typeof checkRunSchema>;

export const observationSchema = z.object({
  /** One for each check that ran. */
  runs: z.array(checkRunSchema),
  /** Why no check ran. */
  obstacle: z.object({ kind: z.enum(['setup', 'unconfinable']), message: z.string() }).optional(),
  /** Another run of the project's checks was under way during this one. */
  overlapped: z.boolean().optional(),
  /** It is from before this proof began. */
  isCached: z.boolean().optional(),
  /** Tests that the change could not reach have their results from its base. */
  isDerived: z.boolean().optional(),
});
export type Observation = z.infer<typeof observationSchema>;

/** Reasoning that does no I/O: it yields each experiment that it needs, and is given what was observed. */
export type Judging<Result> = Generator<Experiment, Result, Observation>;

export function runOf({ runs }: Observation, check: string): CheckRun | undefined {
  return runs.find(({ name }) => name === check);
}

export function testsIn({ runs }: Observation, status?: TestResult['status']): TestResult[] {
  return runs.flatMap((run) => run.inventory?.tests.filter((test) => !status || test.status === status) ?? []);
}

export function testFilesOf(runs: Pick<CheckRun, 'inventory'>[]): Set<string> {
  const entries = runs.flatMap(({ inventory }) => (inventory ? [...inventory.tests, ...inventory.broken] : []));
  return new Set(entries.map(({ file }) => file).filter(Boolean));
}

/** Those of `testFilesOf` that are packages. */
export function packagesOf(runs: Pick<CheckRun, 'inventory'>[]): Set<string> {
  return new Set(
    runs
      .flatMap(({ inventory }) => inventory?.tests ?? [])
      .flatMap((test) => (test.package === test.file ? test.file : [])),
  );
}
