import * as z from 'zod';
import { FAULT_KINDS, REJECTION_KINDS } from '../outcome.ts';
import { PRIORITIES } from '../priorities.ts';

export const priority = z.enum(PRIORITIES);
export type Priority = z.infer<typeof priority>;

export const taskState = z.enum(['open', 'active', 'blocked', 'done', 'closed']);
export type TaskState = z.infer<typeof taskState>;

const fixSummary = z.object({
  phase: z.string(),
  kind: z.enum([...REJECTION_KINDS, ...FAULT_KINDS]),
  run: z.string().describe('The run that failed first'),
  work: z.string().describe('The title of the work that failed'),
  holdsBoard: z.literal(true).optional().describe('Its cause would stop any task, so the loop starts no other'),
  origin: z.string().optional().describe('The board task that it came from, which is done when the fix is'),
});
export interface FixSummary extends z.infer<typeof fixSummary> {}

const need = z.object({
  kind: z.enum(['answer', 'approval', 'key', 'gave_up', 'attention']),
  text: z.string().describe('The question, or what happened and what to do'),
});
/** What a blocked task needs from a person. */
export interface Need extends z.infer<typeof need> {}

export const taskSchema = z.object({
  id: z.string(),
  title: z.string(),
  body: z.string(),
  priority,
  state: taskState,
  after: z.array(z.string()),
  occurrences: z.number(),
  attempts: z.number().describe('How often the loop has worked this fix task in vain'),
  run: z.string().nullable().describe('Its unfinished run'),
  needs: z.optional<z.ZodType<Need>>(need).describe('Set while it is blocked'),
  fix: z.nullable<z.ZodType<FixSummary>>(fixSummary),
});
/** A task as programs outside Hive see it. */
export interface PublicTask extends z.infer<typeof taskSchema> {}

export const commentSchema = z.object({ at: z.string(), author: z.enum(['person', 'hive']), body: z.string() });
export interface Comment extends z.infer<typeof commentSchema> {}
