// What an owner and a worker send each other. Each checks what it gets from the other.

import * as z from 'zod';
import type { StepOutcome } from '../../../core/engine.ts';
import { INTENTS } from '../../../core/intent.ts';
import { sha, valueSchemas, workSchema } from '../../../core/schemas/facts.ts';
import { usageSchema } from '../../../core/schemas/usage.ts';
import { configFile } from '../../../services/config/schema.ts';

/** Raise it when a worker of the last release would misread a brief, or the owner its report. */
export const PROTOCOL = 1;

const texts = z.array(z.string());
export const shelved = z.object({ commit: sha, ref: z.string().regex(/^refs\/hive\/runs\/[\w/]+$/) });

/** The agents stay out, since their `env` and `args` may hold credentials. A worker has its own. */
export const travellingConfig = configFile
  .omit({ agents: true, roles: true, workflows: true, notify: true, forge: true, engine: true })
  .strip();

const action = z.keyof(z.object(valueSchemas));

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
  request: z.object({ key: z.string(), phase: z.object({ action }), facts: z.object({ work: workSchema }) }),
  brief,
});

/** A step as it stands, in each heartbeat. */
export const pulse = z.object({
  worker: z.string(),
  ms: z.number(),
  usage: usageSchema.optional(),
  activity: z.string().optional(),
  /** The latest part of the log, and the byte of the step's log file that it starts at. */
  log: z.object({ at: z.int().min(0), text: z.string() }),
});

export const report = pulse.omit({ activity: true, log: true }).extend({
  log: z.string(),
  baseLog: z.string(),
  /** Only an owner of format 1 reads it. Later ones take it from the outcome. */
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
