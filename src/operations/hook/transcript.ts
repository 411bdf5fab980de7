// Reads from Claude Code's transcript whether the agent can have changed files.

import { createReadStream, existsSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HookEvent } from './event.ts';

/** Any tool that is not listed may write. */
const READING_TOOLS = ['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'TodoWrite', 'AskUserQuestion', 'ToolSearch'];
const SHELLS = ['Bash', 'PowerShell'];

interface Block {
  type?: string;
  name?: string;
  text?: string;
}

export function transcriptBytes({ transcript }: HookEvent): number {
  return (transcript && statSync(transcript, { throwIfNoEntry: false })?.size) || 0;
}

function blocksIn(line: string): Block[] {
  try {
    const { type, message } = JSON.parse(line);
    return type === 'assistant' && Array.isArray(message?.content) ? message.content : [];
  } catch {
    // The program is still writing this line.
    return [];
  }
}

async function readBlocks(file: string, start: number): Promise<Block[]> {
  const blocks: Block[] = [];
  for await (const line of createInterface(createReadStream(file, { start }))) blocks.push(...blocksIn(line));
  return blocks;
}

/** The most that the agent did after the transcript's byte `start`. In doubt it has written. */
export async function conductSince(event: HookEvent, start: number): Promise<'read' | 'ran commands' | 'wrote'> {
  const { sender, transcript, lastMessage = '' } = event;
  if (sender !== 'claude' || !transcript || !existsSync(transcript)) return 'wrote';
  // The transcript may lag behind the event. It is whole once it has the last message.
  for (let tries = 0; tries < 10; tries++, await sleep(50)) {
    const blocks = await readBlocks(transcript, start);
    const tools = blocks.flatMap(({ type, name = '' }) =>
      type === 'tool_use' && !READING_TOOLS.includes(name) ? name : [],
    );
    if (tools.some((name) => !SHELLS.includes(name))) break;
    const last = blocks.at(-1)?.text?.trim();
    if (last && (!lastMessage || lastMessage.trim().endsWith(last))) return tools.length > 0 ? 'ran commands' : 'read';
  }
  return 'wrote';
}
