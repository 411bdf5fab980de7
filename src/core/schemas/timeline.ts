import * as z from 'zod';
import { findingSchema } from './finding.ts';
import { outcomeName, runStatus } from './run.ts';
import { usageSchema } from './usage.ts';

const maybeText = z.string().nullable();

const timedStep = z.object({
  key: z.string(),
  lane: z.string(),
  phase: z.string(),
  agent: maybeText,
  state: z.enum([...outcomeName.options, 'running', 'stopped', 'waiting']),
  revision: z.number().describe('How often its lane had been sent back when it started'),
  startedAt: z.number(),
  ms: z.number().nullable(),
  message: z.string().optional(),
  findings: z.array(findingSchema),
  gaps: z
    .array(z.object({ file: z.string(), line: z.number(), lastLine: z.number(), message: z.string() }))
    .optional()
    .describe('For a tester that passed: the changed lines that the tests do not hold'),
  commit: maybeText.describe('The candidate that it made or judged'),
  ...usageSchema.shape,
});
export interface TimedStep extends z.infer<typeof timedStep> {}
export const timedStepSchema: z.ZodType<TimedStep> = timedStep;

const wait = z.object({
  gate: z.string().describe('Names this wait in an approval, a rejection or an answer'),
  needs: z.enum(['plan', 'change', 'answer', 'resume']).describe('`plan` and `change` need an approval'),
  lane: z.string(),
  agent: maybeText,
  message: z.string().optional().describe("The agent's question, or why its step stopped"),
  commit: maybeText,
  testChanges: z.array(findingSchema).describe('For a change: how the old tests fail, by changed test file'),
  revisionsLeft: z.number().optional().describe('For an approval. At 0 a rejection ends the work as failed'),
});
/** One thing that a waiting run needs. A race or a panel may have several. */
export interface Wait extends z.infer<typeof wait> {}
export const waitSchema: z.ZodType<Wait> = wait;

const eventFields = z.object({
  id: z.number(),
  run: z.string(),
  at: z.number().describe('Milliseconds since 1970'),
  type: z.string(),
  key: z.string().optional(),
  phase: z.string().optional(),
  agent: maybeText.optional(),
  outcome: outcomeName.optional(),
  kind: z.string().optional(),
  message: z.string().optional(),
  status: runStatus.optional(),
  lane: z.string().optional(),
  decision: z.string().optional(),
  text: z.string().optional(),
  ms: z.number().optional(),
});
export interface HiveEvent extends z.infer<typeof eventFields> {}
/** A recorded event without the values that steps hand each other, which can be large. */
export const hiveEventSchema: z.ZodType<HiveEvent> = eventFields;
