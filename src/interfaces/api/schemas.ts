// What the API answers. Pages and other programs import this, so it must not reach Node.

import * as z from 'zod';
import { changedFileSchema, type Incoming, incomingSchema } from '../../core/schemas/change.ts';
import { planSchema } from '../../core/schemas/facts.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { runResultSchema, runStatus } from '../../core/schemas/run.ts';
import type { Comment, PublicTask } from '../../core/schemas/task.ts';
import { commentSchema, taskSchema, taskState } from '../../core/schemas/task.ts';
import type { HiveEvent } from '../../core/schemas/timeline.ts';
import { hiveEventSchema, timedStepSchema, waitSchema } from '../../core/schemas/timeline.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import { spendSchema } from '../../core/schemas/usage.ts';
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

const thread = z.array(z.object({ run: z.string(), status: runStatus, request: z.string() }));

const runDetails = z.object({
  request: z.string().describe('The whole text of the task'),
  lanes: z.array(
    z.object({
      name: z.string(),
      phases: z.array(
        z.object({
          name: z.string(),
          action: z.string(),
          agents: texts,
          panel: z.boolean().optional(),
          forTestChanges: z
            .boolean()
            .optional()
            .describe('An approval that is asked for only where tests were changed'),
        }),
      ),
    }),
  ),
  timeline: z.array(timedStepSchema),
  waits: z.array(waitSchema),
  winner: maybeText.describe('The lane that won a race'),
  byLoop: z.boolean().describe('Whether the loop started it, for a task or to plan'),
  options: z
    .object({
      planner: texts.optional(),
      executor: texts.optional(),
      reviewer: texts.optional(),
      prove: z.boolean(),
      strict: z.boolean().optional(),
      plan: z.boolean(),
      ref: z.string().optional(),
      base: z.string().optional(),
      task: z.string().optional(),
    })
    .describe('What the user chose at its start'),
  plan: planSchema.nullable(),
  notes: texts.describe("Hive's notices, and what people told the agents"),
  applied: z.boolean().describe('Whether the current branch has its commit'),
  replacedBy: maybeText.describe('A follow-up that the current branch has in its place'),
  hasCutOffEdits: z.boolean().describe('Whether it was cancelled with edits that are in no candidate'),
  thread: thread.describe('The first run and its follow-ups up to this one'),
  followUps: thread.describe('The runs that go on from this one'),
});
export interface RunDetail extends Omit<Run, 'plan'>, z.infer<typeof runDetails> {}
export const runDetail: z.ZodType<RunDetail> = named('RunDetail', runResultSchema.extend(runDetails.shape));

export const event: z.ZodType<HiveEvent> = named('Event', hiveEventSchema);

export interface TaskDetail extends Task {
  comments: Comment[];
  runs: Run[];
  releases: Task[];
}
export const taskDetail: z.ZodType<TaskDetail> = named(
  'TaskDetail',
  taskSchema.extend({
    comments: z.array(commentSchema),
    runs: z.array(run),
    releases: z.array(task).describe('The tasks that wait only for this one, and would be ready if it were closed'),
  }),
);

export const closedTask: z.ZodType<Task & { released: string[] }> = taskSchema.extend({
  released: texts.describe('The tasks that waited only for it, and are now ready without it'),
});

export const diff = z.object({
  base: z.string(),
  commit: maybeText,
  diff: z.string(),
  files: z.array(changedFileSchema).optional(),
  cut: z.boolean(),
  next: z.number(),
});

export const incoming: z.ZodType<Incoming> = named('Incoming', incomingSchema);

export const applied = z.discriminatedUnion('applied', [
  z.object({ applied: z.literal(true), tip: z.string(), how: z.string(), staged: z.boolean().optional() }),
  z.object({
    applied: z.literal(false),
    kind: z.string(),
    message: z.string(),
    details: z.string(),
    needsApproval: texts.optional(),
  }),
]);

export const overview = z.object({
  name: z.string(),
  branch: maybeText,
  running: z.array(run),
  waiting: z.array(run).describe('Runs that wait or were interrupted'),
  blocked: z.array(task).describe('Blocked tasks, but for those whose run is listed as waiting'),
  tasks: z.record(taskState, z.number()),
  loop: z.object({
    running: z.boolean(),
    goal: maybeText,
    heldBy: task.nullable().describe('A blocked fix task that keeps the loop from starting any other'),
    unapplied: z
      .object({ branch: z.string(), commits: z.number() })
      .nullable()
      .describe("The loop's branch, if it has commits that the current branch lacks"),
  }),
});

const spending: z.ZodType<(Spend & { name: string })[]> = z.array(spendSchema.extend({ name: z.string() }));
export const cost = z.object({
  total: spendSchema as z.ZodType<Spend>,
  day: spending,
  agent: spending,
  phase: spending,
});

const failureCount = z.object({ phase: z.string(), kind: z.string(), count: z.number() });
export const statistics = z.object({
  failures: z.array(failureCount),
  failuresByAgent: z.array(failureCount.extend({ agent: z.string() })),
  agents: z.array(z.object({ agent: z.string(), runs: z.number(), verifiedAtFirstAttempt: z.number() })),
});

export const problem = z.object({ error: z.string() }).meta({ id: 'Problem' });
