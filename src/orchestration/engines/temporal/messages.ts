// What an owner and a worker send each other. Each checks what it gets from the other.

import * as z from 'zod';
import type { StepOutcome } from '../../../core/engine.ts';
import { INTENTS } from '../../../core/intent.ts';
import { sha, valueSchemas, workSchema } from '../../../core/schemas/facts.ts';
import { timeParts } from '../../../core/schemas/run.ts';
import { usageSchema } from '../../../core/schemas/usage.ts';
import { parcelSchema } from '../../../services/app/pictures.ts';
import { configFile } from '../../../services/config/schema.ts';

/** Raise it when a worker of the last release would misread a step's input, or the owner its report. */
export const PROTOCOL = 3;

const texts = z.array(z.string());
const action = z.keyof(z.object(valueSchemas));

/** A commit, and a ref on the remote that holds it. */
export const remoteCommitSchema = z.object({ commit: sha, ref: z.string().regex(/^refs\/hive\/runs\/[\w/]+$/) });

const commonSpec = z.object({
  id: z.string().regex(/^[a-z\d]+$/),
  title: z.string(),
  subject: z.string().optional(),
  task: z.string(),
  intent: z.enum(INTENTS),
  prove: z.boolean(),
  given: z.object({ work: workSchema }),
  briefing: z
    .object({ lessons: texts, account: z.string(), shown: z.string(), beside: z.string(), ciLogs: texts })
    .partial()
    .optional(),
});

/** The fields of `RunSpec` that a worker gets. To send another, add it here; nothing else needs to change. */
export const workerSpecSchema = z.union([
  commonSpec.extend({
    loop: z.object({ into: z.string(), task: z.string().optional() }),
    originalTask: z.string().optional(),
  }),
  commonSpec.extend({ check: z.object({ approved: texts }) }),
  commonSpec.extend({ folder: z.string().optional(), attachments: z.object({ commit: sha, names: texts }).optional() }),
]);

/** The agents stay out, since their `env` and `args` may hold credentials. A worker has its own. */
export const workerConfigSchema = configFile
  .omit({ agents: true, roles: true, workflows: true, notify: true, forge: true, engine: true })
  .strip();

/** What a worker needs for a step beyond its request. */
const stepInputSchema = z.object({
  protocol: z.literal(PROTOCOL),
  spec: workerSpecSchema,
  config: workerConfigSchema,
  /** Whether the workflow has a reviewer decides who may approve a changed test. */
  phases: z.array(z.object({ name: z.string(), action: z.union([action, z.literal('approval')]) })),
  notes: texts,
  /** The commits to fetch first. */
  needs: z.array(remoteCommitSchema),
  /** For a reviewer: a commit that holds the pictures of the pages. */
  pictures: remoteCommitSchema.optional(),
  /** The paths in `copy` that the owner has. */
  copies: texts,
});

/** Checks what the worker puts into a path or a git command, and what tells the versions apart. */
export const performArgumentsSchema = z.object({
  delivery: z.object({ id: z.string().regex(/^\w+$/), logStart: z.int().min(0) }),
  request: z.object({ key: z.string(), phase: z.object({ action }), facts: z.object({ work: workSchema }) }),
  input: stepInputSchema,
});

const effortSchema = z.object({
  worker: z.string(),
  ms: z.number(),
  usage: usageSchema.optional(),
  parts: timeParts.optional(),
});

export const heartbeatSchema = effortSchema.extend({
  activity: z.string().optional(),
  /** The latest part of the log, and the byte of the step's log file that it starts at. */
  log: z.object({ at: z.int().min(0), text: z.string() }),
});

/** A worker's report on a step, apart from the outcome, whose schema depends on the step's action. */
export const reportSchema = effortSchema.extend({
  log: z.string(),
  baseLog: z.string(),
  notices: texts,
  pictures: parcelSchema.optional(),
  /** The files of an agent that was stopped. */
  draft: workSchema.optional(),
});

export const workerInfoSchema = z.object({
  name: z.string(),
  /** A restarted container has the name of its predecessor. */
  startedAt: z.string(),
  agents: texts,
  checks: z.boolean(),
  hasLeft: z.boolean().optional(),
});

export type RemoteCommit = z.infer<typeof remoteCommitSchema>;
export type StepInput = z.infer<typeof stepInputSchema>;
export type Heartbeat = z.infer<typeof heartbeatSchema>;
/** The outcome is null if the step was stopped. */
export type Report = z.infer<typeof reportSchema> & { outcome: StepOutcome | null };
export type WorkerInfo = z.infer<typeof workerInfoSchema>;
