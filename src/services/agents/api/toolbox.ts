import type { ToolResultPart, ToolSet, TypedToolCall } from 'ai';
import * as z from 'zod';
import { clip, firstLine } from '../../../base/text/clip.ts';
import { messageOf } from '../../../core/errors.ts';
import type { AgentCall } from '../agent.ts';
import { runCommand } from './tools/command.ts';
import { editFile, readFile, writeFile } from './tools/files.ts';
import { listFiles, search } from './tools/find.ts';
import type { Tool, ToolContext } from './tools/tool.ts';

const READING = { list_files: listFiles, search, read_file: readFile };
const TOOLS: Record<AgentCall['access'], Map<string, Tool>> = {
  read: new Map(Object.entries(READING)),
  write: new Map(Object.entries({ ...READING, edit_file: editFile, write_file: writeFile, run_command: runCommand })),
};

export interface ToolUse {
  /** A few words for a person. */
  label: string;
  result: ToolResultPart;
}

/** Declared without `execute`, because the SDK would run a turn's calls all at once and two edits could race. */
export function declareTools(access: AgentCall['access']): ToolSet {
  return Object.fromEntries(
    [...TOOLS[access]].map(([name, { description, inputSchema }]) => [name, { description, inputSchema }]),
  );
}

/** The declarations as plain data, to tell whether they have changed. */
export function describeTools(access: AgentCall['access']): unknown[] {
  return [...TOOLS[access]].map(([name, tool]) => [
    name,
    tool.description,
    z.toJSONSchema(tool.inputSchema, { io: 'input' }),
  ]);
}

async function useTool(toolCall: TypedToolCall<ToolSet>, context: ToolContext): Promise<ToolUse> {
  const { toolCallId, toolName, input } = toolCall;
  const tools = TOOLS[context.call.access];
  const tool = tools.get(toolName);
  let label = toolName;
  let output: { type: 'text' | 'error-text'; value: string };
  try {
    if (!tool) throw new Error(`There is no tool ${toolName}. You have ${[...tools.keys()].join(', ')}.`);
    if (toolCall.invalid) throw toolCall.error;
    label = firstLine(tool.label(input), 80);
    context.call.activity(label);
    output = { type: 'text', value: await tool.run(input, context) };
  } catch (error) {
    // The model is told, so that it can correct itself.
    output = { type: 'error-text', value: `Error: ${clip(messageOf(error), context.limit)}` };
  }
  context.call.log(`> ${label}${output.type === 'text' ? '' : `: ${output.value}`}\n`);
  return { label, result: { type: 'tool-result', toolCallId, toolName, output } };
}

export async function useTools(toolCalls: TypedToolCall<ToolSet>[], context: ToolContext): Promise<ToolUse[]> {
  const uses: ToolUse[] = [];
  for (const toolCall of toolCalls) {
    if (!context.call.signal.aborted) uses.push(await useTool(toolCall, context));
  }
  return uses;
}
