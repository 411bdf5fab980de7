// Receipts, results, the API and Temporal's messages all derive from these schemas.
// A new field must be optional, since stored runs and receipts lack it.

import * as z from 'zod';
import { behaviourSchema } from './behaviour.ts';
import { findingShape } from './finding.ts';
import { pageSchema } from './pages.ts';

const texts = z.array(z.string());

const checkSummary = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.number(),
  /** Null where the runner gave no inventory, so that only the exit code was seen. */
  counts: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).nullable(),
  /** Tests that failed and are listed in `knownFailures`. */
  knownFailures: texts,
  /** Tests that failed and then passed on a rerun. */
  flaky: texts,
});
export interface CheckSummary extends z.infer<typeof checkSummary> {}
const checkSummarySchema: z.ZodType<CheckSummary> = checkSummary;

const testChange = z.object({
  ...findingShape,
  file: z.string(),
  /** The old tests that no longer hold because of this file. Absent where the file as such needs approval. */
  tests: texts.optional(),
});
export interface TestChange extends z.infer<typeof testChange> {}

const placeShape = { file: z.string(), line: z.number() };

const lineCoverage = z.object({
  /** The changed lines that hold the product's code. */
  changed: z.number(),
  notRun: z.array(z.object(placeShape)),
});
export interface LineCoverage extends z.infer<typeof lineCoverage> {}
const lineCoverageSchema: z.ZodType<LineCoverage> = lineCoverage;

const mutantResults = z.object({
  tried: z.number(),
  survived: z.array(
    z.object({ ...placeShape, change: z.string(), kind: z.string().optional(), code: z.string().optional() }),
  ),
  /** Mutants that were found, and left out to stay within the limits. */
  untried: z.number(),
});
export interface MutantResults extends z.infer<typeof mutantResults> {}
const mutantResultsSchema: z.ZodType<MutantResults> = mutantResults;

const changedFile = z.object({
  path: z.string(),
  role: z.enum(['code', 'test', 'gate', 'docs', 'unknown']),
  /** Why it has that role, for a person. */
  reason: z.string(),
  /** Whether Hive saw how the tests use it. */
  measured: z.boolean(),
});
export interface ChangedFile extends z.infer<typeof changedFile> {}
const changedFileSchema: z.ZodType<ChangedFile> = changedFile;

export const evidenceSchema = z.object({
  checks: z.array(checkSummarySchema),
  redToGreen: texts,
  /** Changed tests, test configuration and gates such as hive.yaml, which count only once someone approves them by name. */
  testChanges: z.array(testChange),
  /** Plain sentences on what the checks could not show. */
  notChecked: texts,
  files: z.array(changedFileSchema).optional(),
  /** How many of the candidate's tests ran. */
  tests: z.object({ ran: z.number(), of: z.number() }).optional(),
  /** The runners ran no test, or a detected check ran none of the project's. */
  ranNoTest: z.boolean().optional(),
  /** Unedited tests that fail on the base too, and run nothing that the change touches. */
  oldFailures: texts.optional(),
  /** Tests that failed, and passed when they were run again. */
  flaky: texts.optional(),
  /** Null where not measured. */
  lines: lineCoverageSchema.nullable().optional(),
  /** Null where none could be tried. */
  mutants: mutantResultsSchema.nullable().optional(),
  strength: z.enum(['strong', 'partial', 'untested', 'no_code', 'unknown']).optional(),
  /** Files in which a test that the base has was edited. */
  editedTests: texts.optional(),
  /** The examiner's tests that pass, and that the executor never saw. */
  unseenTests: texts.optional(),
  /** The reviewers' probes, as they ran on this tree and its base. */
  behaviour: z.array(behaviourSchema).optional(),
  /** Pictures go by their names in the store. Only a run's result gives their paths. */
  pages: z.array(pageSchema).optional(),
  /** Under `strict`, the files with a gap, which count only once someone approves them by name. */
  gapsToApprove: texts.optional(),
});
/** What the tester saw on one tree. No checks means that the project has none. */
export interface Evidence extends z.infer<typeof evidenceSchema> {}

export const proofSchema = evidenceSchema
  .omit({ checks: true, notChecked: true, gapsToApprove: true, ranNoTest: true })
  .extend({ testChanges: texts });
/** The evidence as a run's result gives it. */
export interface Proof extends z.infer<typeof proofSchema> {}
