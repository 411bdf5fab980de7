import type * as z from 'zod';
import type { AgentCall } from '../../agent.ts';

export interface ToolContext {
  call: AgentCall;
  /** How many characters the result may have. */
  limit: number;
  keyVariable: string | undefined;
}

export interface Tool<Input = unknown> {
  description: string;
  /** The SDK has checked the input against it before the tool runs. */
  inputSchema: z.ZodType<Input>;
  label(input: Input): string;
  /** What it throws goes to the model as the result. */
  run(input: Input, context: ToolContext): Promise<string>;
}

/** Infers the type of the input from the schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}
