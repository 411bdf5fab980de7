import * as z from 'zod';
import { OPERATIONS, type OperationName } from '../../api/operations.ts';
import type { Handlers, Hive } from './handler.ts';
import { reportHandlers } from './reports.ts';
import { runHandlers } from './runs.ts';
import { taskHandlers } from './tasks.ts';

const HANDLERS: Handlers = { ...runHandlers, ...taskHandlers, ...reportHandlers };

/** The request does not have the operation's shape. */
export class MalformedError extends Error {}

/** The one way in for HTTP and MCP. The answer holds only what its schema declares. */
export async function perform(hive: Hive, name: OperationName, request: unknown): Promise<unknown> {
  const { input, output } = OPERATIONS[name];
  const parsed = input.safeParse(request);
  if (!parsed.success) throw new MalformedError(z.prettifyError(parsed.error));
  return output.parse(await HANDLERS[name](hive, parsed.data as never));
}
