import * as z from 'zod';
import { attentionSchema } from '../../core/schemas/attention.ts';
import { evidenceSchema, proofSchema } from '../../core/schemas/evidence.ts';
import { dissentSchema, planSchema, reviewSchema, sha } from '../../core/schemas/facts.ts';
import { spendSchema } from '../../core/schemas/usage.ts';
import { checkSettings } from '../checkouts/settings.ts';

const texts = z.array(z.string());

/** A receipt may come from someone else's clone, so it is read through this. */
export const receiptSchema = z.object({
  format: z.literal(1),
  tree: sha,
  base: sha,
  /** Null for a merge of work that has receipts of its own. */
  run: z.string().nullable(),
  task: z.string(),
  plan: planSchema.optional(),
  agents: z.array(z.object({ phase: z.string(), agent: z.string(), model: z.string().optional() })),
  settings: z.object({
    setup: z.string().optional(),
    checks: z.record(z.string(), checkSettings).optional(),
    knownFailures: texts,
    testFiles: texts,
  }),
  ...evidenceSchema.omit({ gapsToApprove: true }).shape,
  ...proofSchema.shape,
  /** By file, the tests for which its change was approved. A file that is not listed was approved as a whole. */
  approvedTests: z.record(z.string(), texts).optional(),
  testChangesApprovedBy: z.string(),
  /** Under `strict`, the files whose gaps the reviewer or the user approved. */
  approvedGaps: texts.optional(),
  /** The tests that failed on an earlier version of the work and joined it, with the roles that wrote them. */
  heldTests: z.array(z.object({ file: z.string(), by: z.string() })).optional(),
  reviews: z.array(reviewSchema),
  dissent: z.array(dissentSchema).optional(),
  attention: attentionSchema.optional(),
  spend: spendSchema.optional(),
  at: z.string(),
});
export interface Receipt extends z.infer<typeof receiptSchema> {}
