// A new field must be optional, since stored results lack it.

import * as z from 'zod';
import { INTENTS } from '../intent.ts';
import { FAULT_KINDS, REJECTION_KINDS, SETBACK_CODES } from '../outcome.ts';
import { attentionSchema } from './attention.ts';
import type { Proof } from './evidence.ts';
import { evidenceSchema, proofSchema } from './evidence.ts';
import { planSchema, reviewSchema } from './facts.ts';
import { findingSchema } from './finding.ts';
import type { Spend } from './usage.ts';
import { spendSchema, usageSchema } from './usage.ts';

const texts = z.array(z.string());
const maybeText = z.string().nullable();

export const outcomeName = z.enum(['passed', 'rejected', 'failed']);
export const runStatus = z.enum([
  'running',
  'waiting',
  'interrupted',
  'verified',
  'answered',
  'unchanged',
  'checked',
  'completed',
  'unverified',
  'failed',
  'cancelled',
]);
export type RunStatus = z.infer<typeof runStatus>;

const failure = z.object({
  phase: z.string(),
  kind: z.enum([...REJECTION_KINDS, ...FAULT_KINDS]),
  message: z.string(),
  code: z.enum(SETBACK_CODES).optional(),
  needsApproval: texts.optional().describe('The files whose approval by the user would lift the refusal'),
});
export interface Failure extends z.infer<typeof failure> {}

export const timeParts = z
  .array(z.object({ what: z.string(), ms: z.number() }))
  .describe("The parts of the step's time that took a tenth of a second or more, such as each run of a check");
export type TimeParts = z.infer<typeof timeParts>;

const stepSummary = z.object({
  phase: z.string(),
  action: z.string().describe("What the phase does, such as build or review, whatever the phase's name"),
  agent: maybeText,
  outcome: outcomeName,
  message: z.string().optional().describe("Why it did not pass, or what a reviewer's round of probes showed"),
  ms: z.number(),
  parts: timeParts.optional(),
  ...usageSchema.shape,
});
export interface StepSummary extends z.infer<typeof stepSummary> {}

export const runResultSchema = z.object({
  id: z.string(),
  title: z.string(),
  status: runStatus,
  intent: z.enum(INTENTS),
  workflow: z.string(),
  base: z.string(),
  commit: maybeText,
  branch: maybeText,
  answer: maybeText,
  plan: planSchema.nullish(),
  steps: z.array<z.ZodType<StepSummary>>(stepSummary),
  failure: z.nullable<z.ZodType<Failure>>(failure),
  findings: z.array(findingSchema).optional().describe('The evidence for a failure, or what passing reviewers noted'),
  proof: z.nullable<z.ZodType<Proof>>(proofSchema),
  change: z
    .object({ subject: z.string(), files: z.number(), additions: z.number(), deletions: z.number() })
    .optional()
    .describe("The commit's subject and size"),
  checks: evidenceSchema.shape.checks.optional(),
  reviews: z.array(reviewSchema).optional().describe('The reviews that passed the work'),
  attention: attentionSchema.optional(),
  notChecked: texts.describe('Plain sentences on what Hive did not see, also why a run is unverified'),
  waitsFor: z.enum(['approval', 'resume']).nullable(),
  resumesAt: z.string().optional().describe('When the quota or budget that the run waits for is back'),
  continues: z.string().optional().describe('The run that this one follows up'),
  fixTask: maybeText,
  task: maybeText.describe('The board task that the loop worked in this run'),
  landed: z.string().optional().describe("The commit that the loop's branch moved to"),
  spend: spendSchema as z.ZodType<Spend>,
  startedAt: z.string(),
});
export interface RunResult extends z.infer<typeof runResultSchema> {}
