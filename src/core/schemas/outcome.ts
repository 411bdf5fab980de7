import * as z from 'zod';
import type { StepOutcome } from '../engine.ts';
import { FAULT_KINDS, REJECTION_KINDS, SETBACK_CODES } from '../outcome.ts';
import type { Action } from './facts.ts';
import { inspectionSchema, valueSchemas, workSchema } from './facts.ts';
import { findingSchema } from './finding.ts';

const flag = z.literal(true).optional();
const setback = z.object({ message: z.string(), code: z.enum(SETBACK_CODES).optional(), work: workSchema.optional() });

/** The outcome of one step of `action`, for reading it from another process. */
export function stepOutcomeSchema(action: Action): z.ZodType<StepOutcome> {
  return z.discriminatedUnion('outcome', [
    z.object({ outcome: z.literal('passed'), value: valueSchemas[action] }),
    setback.extend({
      outcome: z.literal('rejected'),
      kind: z.enum(REJECTION_KINDS),
      findings: z.array(findingSchema),
      needsApproval: z.array(z.string()).optional(),
      baseIsRed: z.boolean().optional(),
      unreproduced: flag,
      disputable: flag,
      inspections: z.array(inspectionSchema).optional(),
    }),
    setback.extend({
      outcome: z.literal('failed'),
      kind: z.enum(FAULT_KINDS),
      retryAfterMs: z.number().optional(),
      transient: flag,
      resumable: flag,
      signedOut: flag,
      feedback: z.string().optional(),
    }),
  ]);
}
