// Receipts, results, the API and Temporal's messages all derive from these schemas.
// A new field must be optional, since stored runs and receipts lack it.

import * as z from 'zod';
import { findingShape } from './finding.ts';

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

export const evidenceSchema = z.object({
  checks: z.array(checkSummarySchema),
  redToGreen: texts,
  /** Changed tests, test configuration and gates such as hive.yaml, which count only once someone approves them by name. */
  testChanges: z.array(testChange),
  /** Plain sentences on what the checks could not show. */
  notChecked: texts,
});
/** What the tester saw on one tree. No checks means that the project has none. */
export interface Evidence extends z.infer<typeof evidenceSchema> {}

export const proofSchema = evidenceSchema.omit({ checks: true, notChecked: true }).extend({ testChanges: texts });
/** The evidence as a run's result gives it. */
export interface Proof extends z.infer<typeof proofSchema> {}
