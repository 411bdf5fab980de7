// What an owner and a worker send each other. Each checks what it gets from the other.
import * as z from 'zod';
import type { StepOutcome } from '../../../core/engine.ts';
import type { Action, Values } from '../../../core/facts.ts';
import { INTENTS } from '../../../core/intent.ts';
import { FAULT_KINDS, REJECTION_KINDS } from '../../../core/outcome.ts';
import { configFile } from '../../../services/config/schema.ts';
import { checkResult, planSchema, sha } from '../../../services/receipts/receipt.ts';

/** Raise it when a worker of the last release would misread a brief, or the owner its report. */
export const PROTOCOL = 1;

const texts = z.array(z.string());
export const shelved = z.object({ commit: sha, ref: z.string().regex(/^refs\/hive\/runs\/[\w/]+$/) });

/** The agents stay out, since their `env` and `args` may hold credentials. A worker has its own. */
export const travellingConfig = configFile
  .omit({ agents: true, roles: true, workflows: true, notify: true, forge: true, engine: true })
  .strip();

// Loose, so that a field which is added to the facts is not lost on the way.
const finding = z.looseObject({ message: z.string() });
const described = z.looseObject({ title: z.string(), body: z.string() });
const work = z.looseObject({
  base: sha,
  commit: sha,
  tree: sha,
  offer: z.enum(['draft', 'change', 'answer', 'unchanged']),
  reply: z.string(),
});
const testChanges = z.array(finding.extend({ file: z.string() }));

const VALUES: { [A in Action]: z.ZodType<Values[A]> } = {
  plan: z.object({ plan: planSchema.loose() }),
  build: z.object({ work }),
  test: z.object({
    evidence: z.looseObject({
      checks: z.array(checkResult.loose()),
      redToGreen: texts,
      testChanges,
      notChecked: texts,
    }),
  }),
  review: z.object({
    reviews: z.array(z.looseObject({ agent: z.string(), score: z.number(), findings: z.array(finding) })),
  }),
  custom: z.object({}),
  // Only the owner lands.
  land: z.never(),
  pm: z.object({ milestone: described.nullable() }),
  scout: z.object({ report: z.string() }),
  architect: z.object({ tasks: z.array(described.extend({ id: z.string(), after: texts })) }),
  reflect: z.object({ lessons: texts }),
};

const action = z.keyof(z.object(VALUES));

const brief = z.object({
  protocol: z.literal(PROTOCOL),
  spec: z.object({
    id: z.string().regex(/^[a-z\d]+$/),
    title: z.string(),
    subject: z.string().optional(),
    task: z.string(),
    originalTask: z.string().optional(),
    intent: z.enum(INTENTS),
    prove: z.boolean(),
    briefing: z.object({ lessons: texts, account: z.string().optional() }).optional(),
  }),
  config: travellingConfig,
  /** Whether the workflow has a reviewer decides who may approve a changed test. */
  phases: z.array(z.object({ name: z.string(), action: z.union([action, z.literal('approval')]) })),
  notes: texts,
  needs: z.array(shelved),
  /** The paths in `copy` that the owner has. */
  copies: texts,
});

/** Checks what the worker puts into a path or a git command, and what tells the versions apart. */
export const order = z.object({
  delivery: z.object({ id: z.string().regex(/^\w+$/), logStart: z.int().min(0) }),
  request: z.object({ key: z.string(), phase: z.object({ action }), facts: z.object({ work }) }),
  brief,
});

export function outcomeOf(step: Action): z.ZodType<StepOutcome> {
  const setback = z.object({ message: z.string(), work: work.optional() });
  return z.discriminatedUnion('outcome', [
    z.object({ outcome: z.literal('passed'), value: VALUES[step] }),
    setback.extend({ outcome: z.literal('rejected'), kind: z.enum(REJECTION_KINDS), findings: z.array(finding) }),
    setback.extend({ outcome: z.literal('failed'), kind: z.enum(FAULT_KINDS), retryAfterMs: z.number().optional() }),
  ]);
}

const usage = z
  .object({ inputTokens: z.number(), outputTokens: z.number(), cost: z.number(), model: z.string() })
  .partial();

/** A step as it stands, in each heartbeat. */
export const pulse = z.object({
  worker: z.string(),
  ms: z.number(),
  usage: usage.optional(),
  activity: z.string().optional(),
  /** The latest part of the log, and the byte of the step's log file that it starts at. */
  log: z.object({ at: z.int().min(0), text: z.string() }),
});

export const report = pulse.omit({ activity: true, log: true }).extend({
  log: z.string(),
  baseLog: z.string(),
  baseIsRed: z.boolean(),
  notices: texts,
});

/** A worker's identity on the roll. */
export const member = z.object({
  name: z.string(),
  /** A restarted container has the name of its predecessor. */
  startedAt: z.string(),
  agents: texts,
  checks: z.boolean(),
  hasLeft: z.boolean().optional(),
});

export type Brief = z.infer<typeof brief>;
export type Pulse = z.infer<typeof pulse>;
/** The outcome is null if the step was stopped. */
export type Report = z.infer<typeof report> & { outcome: StepOutcome | null };
export type Member = z.infer<typeof member>;
