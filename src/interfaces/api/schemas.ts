// What the API answers. Pages and other programs import this, so it must not reach Node.
import * as z from 'zod';
import { PRIORITIES } from '../../services/board/task.ts';

const texts = z.array(z.string());
const maybeText = z.string().nullable();

export const priority = z.enum(PRIORITIES);
export const taskState = z.enum(['open', 'active', 'blocked', 'done', 'closed']);
export const runStatus = z.enum([
  'running',
  'waiting',
  'interrupted',
  'verified',
  'answered',
  'unchanged',
  'completed',
  'unverified',
  'failed',
  'cancelled',
]);
const outcome = z.enum(['passed', 'rejected', 'failed']);

const finding = z.object({ message: z.string(), file: z.string().optional(), line: z.number().optional() });
const spend = z.object({
  calls: z.number(),
  cost: z.number().nullable().describe("US dollars; null if no call's price is known"),
  tokens: z.number().nullable(),
  callsOfUnknownCost: z.number(),
});
const usage = {
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  cost: z.number().optional(),
  model: z.string().optional(),
};

export const run = z
  .object({
    id: z.string(),
    title: z.string(),
    status: runStatus,
    intent: z.string(),
    workflow: z.string(),
    base: z.string(),
    commit: maybeText,
    branch: maybeText,
    answer: maybeText,
    steps: z.array(
      z.object({
        phase: z.string(),
        agent: maybeText,
        outcome,
        message: z.string().optional(),
        ms: z.number(),
        ...usage,
      }),
    ),
    failure: z.object({ phase: z.string(), kind: z.string(), message: z.string() }).nullable(),
    proof: z.object({ redToGreen: texts, testChanges: texts }).nullable(),
    notChecked: texts,
    waitsFor: z.enum(['approval', 'resume']).nullable(),
    fixTask: maybeText,
    task: maybeText.describe('The board task that the loop worked in this run'),
    spend,
    startedAt: z.string(),
  })
  .meta({ id: 'Run' });

const timedStep = z.object({
  key: z.string(),
  lane: z.string(),
  phase: z.string(),
  agent: maybeText,
  state: z.enum([...outcome.options, 'running', 'stopped', 'waiting']),
  revision: z.number().describe('How often its lane had been sent back when it started'),
  startedAt: z.number(),
  ms: z.number().nullable(),
  message: z.string().optional(),
  findings: z.array(finding),
  commit: maybeText.describe('The candidate that it made or judged'),
  ...usage,
});

export const runDetail = z
  .object({
    ...run.shape,
    request: z.string().describe('The whole text of the task'),
    lanes: z.array(
      z.object({
        name: z.string(),
        phases: z.array(
          z.object({ name: z.string(), action: z.string(), agents: texts, panel: z.boolean().optional() }),
        ),
      }),
    ),
    timeline: z.array(timedStep),
    plan: z.object({ summary: z.string(), steps: texts, acceptance: texts }).nullable(),
    notes: texts.describe("Hive's notices, and what people told the agents"),
    applied: z.boolean().describe('Whether the current branch has its commit'),
  })
  .meta({ id: 'RunDetail' });

export const event = z
  .object({
    id: z.number(),
    run: z.string(),
    at: z.number().describe('Milliseconds since 1970'),
    type: z.string(),
    key: z.string().optional(),
    phase: z.string().optional(),
    agent: maybeText.optional(),
    outcome: outcome.optional(),
    kind: z.string().optional(),
    message: z.string().optional(),
    status: runStatus.optional(),
    lane: z.string().optional(),
    decision: z.string().optional(),
    text: z.string().optional(),
    ms: z.number().optional(),
  })
  .meta({ id: 'Event' });

export const task = z
  .object({
    id: z.string(),
    title: z.string(),
    body: z.string(),
    priority,
    state: taskState,
    after: texts,
    occurrences: z.number(),
    attempts: z.number(),
    run: maybeText.describe('Its unfinished run'),
    fix: z.object({ phase: z.string(), kind: z.string(), run: z.string(), origin: z.string().optional() }).nullable(),
  })
  .meta({ id: 'Task' });

export const taskDetail = z
  .object({
    ...task.shape,
    comments: z.array(z.object({ at: z.string(), author: z.string(), body: z.string() })),
    runs: z.array(run),
  })
  .meta({ id: 'TaskDetail' });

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

const spending = z.array(z.object({ name: z.string(), ...spend.shape }));
export const cost = z.object({ total: spend, day: spending, agent: spending, phase: spending });

export const statistics = z.object({
  failures: z.array(z.object({ phase: z.string(), kind: z.string(), count: z.number() })),
  agents: z.array(z.object({ agent: z.string(), runs: z.number(), verifiedAtFirstAttempt: z.number() })),
});

export const problem = z.object({ error: z.string() }).meta({ id: 'Problem' });

export type Run = z.infer<typeof run>;
export type RunDetail = z.infer<typeof runDetail>;
export type TimedStep = z.infer<typeof timedStep>;
export type Task = z.infer<typeof task>;
export type HiveEvent = z.infer<typeof event>;
