import type * as z from 'zod';
import { OPERATIONS, type OperationName } from '../../api/operations.ts';
import type { Handlers, Hive } from './handler.ts';
import { reportHandlers } from './reports.ts';
import { runHandlers } from './runs.ts';
import { taskHandlers } from './tasks.ts';

const HANDLERS: Handlers = { ...runHandlers, ...taskHandlers, ...reportHandlers };

/** The request does not have the operation's shape. */
export class MalformedError extends Error {}

function describeIssue(issue: z.core.$ZodIssue): string {
  const field = `"${issue.path.join('.')}"`;
  if (issue.code === 'unrecognized_keys') return `There is no field "${issue.keys.join('" or "')}".`;
  if (issue.input === undefined) return `${field} is missing.`;
  if (issue.input === '') return `${field} is empty.`;
  return `${field} cannot be used. ${issue.message}.`;
}

/** The one way in for HTTP and MCP. The answer holds only what its schema declares. */
export async function perform(hive: Hive, name: OperationName, request: unknown): Promise<unknown> {
  const { input, output } = OPERATIONS[name];
  const parsed = input.safeParse(request, { reportInput: true });
  if (!parsed.success) throw new MalformedError(parsed.error.issues.map(describeIssue).join(' '));
  return output.parse(await HANDLERS[name](hive, parsed.data as never));
}
