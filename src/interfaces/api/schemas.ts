// What the API answers. Pages and other programs import this, so it must not reach Node.

import * as z from 'zod';
import { planSchema } from '../../core/schemas/facts.ts';
import { findingSchema } from '../../core/schemas/finding.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { outcomeName, runResultSchema, runStatus } from '../../core/schemas/run.ts';
import type { Comment, PublicTask } from '../../core/schemas/task.ts';
import { commentSchema, taskSchema, taskState } from '../../core/schemas/task.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import { spendSchema, usageSchema } from '../../core/schemas/usage.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { receiptSchema } from '../../services/receipts/schema.ts';

const texts = z.array(z.string());
const maybeText = z.string().nullable();

/** Gives a schema a name in the OpenAPI document and, through the annotation at each use, in the type declarations. */
function named<Value>(id: string, schema: z.ZodType<Value>): z.ZodType<Value> {
  return schema.meta({ id });
}

export type Run = RunResult;
export const run: z.ZodType<Run> = named('Run', runResultSchema);

export type Task = PublicTask;
export const task: z.ZodType<Task> = named('Task', taskSchema);

export const receipt: z.ZodType<Receipt> = receiptSchema;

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
  commit: maybeText.describe('The candidate that it made or judged'),
  ...usageSchema.shape,
});
export interface TimedStep extends z.infer<typeof timedStep> {}

const runDetails = z.object({
  request: z.string().describe('The whole text of the task'),
  lanes: z.array(
    z.object({
      name: z.string(),
      phases: z.array(z.object({ name: z.string(), action: z.string(), agents: texts, panel: z.boolean().optional() })),
    }),
  ),
  timeline: z.array<z.ZodType<TimedStep>>(timedStep),
  plan: planSchema.nullable(),
  notes: texts.describe("Hive's notices, and what people told the agents"),
  applied: z.boolean().describe('Whether the current branch has its commit'),
});
export interface RunDetail extends Omit<Run, 'plan'>, z.infer<typeof runDetails> {}
export const runDetail: z.ZodType<RunDetail> = named('RunDetail', runResultSchema.extend(runDetails.shape));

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
export const event: z.ZodType<HiveEvent> = named('Event', eventFields);

export interface TaskDetail extends Task {
  comments: Comment[];
  runs: Run[];
}
export const taskDetail: z.ZodType<TaskDetail> = named(
  'TaskDetail',
  taskSchema.extend({ comments: z.array(commentSchema), runs: z.array(run) }),
);

export const applied = z.discriminatedUnion('applied', [
  z.object({ applied: z.literal(true), tip: z.string(), how: z.string() }),
  z.object({ applied: z.literal(false), kind: z.string(), message: z.string() }),
]);

export const overview = z.object({
  name: z.string(),
  branch: maybeText,
  running: z.array(run),
  waiting: z.array(run).describe('Runs that wait or were interrupted'),
  blocked: z.array(task).describe('Blocked tasks, but for those whose run is listed as waiting'),
  tasks: z.record(taskState, z.number()),
  loop: z.object({ running: z.boolean(), goal: maybeText }),
});

const spending: z.ZodType<(Spend & { name: string })[]> = z.array(spendSchema.extend({ name: z.string() }));
export const cost = z.object({
  total: spendSchema as z.ZodType<Spend>,
  day: spending,
  agent: spending,
  phase: spending,
});

export const statistics = z.object({
  failures: z.array(z.object({ phase: z.string(), kind: z.string(), count: z.number() })),
  agents: z.array(z.object({ agent: z.string(), runs: z.number(), verifiedAtFirstAttempt: z.number() })),
});

export const problem = z.object({ error: z.string() }).meta({ id: 'Problem' });
