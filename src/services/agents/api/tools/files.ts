import { existsSync } from 'node:fs';
import * as z from 'zod';
import { confine } from './confine.ts';
import { NEW_FILE, NotTextError, readText, type TextFile, withEndingsOf, writeText } from './text-file.ts';
import { defineTool } from './tool.ts';

const path = z.string().min(1);

export const readFile = defineTool({
  description: 'Reads a text file. A long one comes in parts.',
  inputSchema: z.object({ path, line: z.number().optional().describe('The first line to show, from 1') }),
  label: (input) => `Read ${input.path}`,
  async run(input, { call, limit }): Promise<string> {
    const lines = (await readText(await confine(call.cwd, input.path))).text.split(/\r?\n/);
    const first = Math.max(1, Math.floor(input.line ?? 1));
    if (first > lines.length) throw new Error(`The file has only ${lines.length} lines.`);
    const rest = lines.slice(first - 1).join('\n');
    if (rest.length <= limit) return rest || '[Empty]';
    const end = rest.lastIndexOf('\n', limit);
    const part = end < 0 ? `${rest.slice(0, limit)} [line cut]` : rest.slice(0, end);
    const next = first + part.split('\n').length;
    return `${part}\n[Lines ${first} to ${next - 1} of ${lines.length}. Continue with line=${next}.]`;
  },
});

/** Matches the text literally, with either line ending. */
function patternOf(text: string): RegExp {
  return new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\r?\n/g, '\\r?\\n'), 'g');
}

export const editFile = defineTool({
  description: 'Replaces old_text, which must occur exactly once unless all is true, with new_text.',
  inputSchema: z.object({ path, old_text: z.string().min(1), new_text: z.string(), all: z.boolean().optional() }),
  label: (input) => `Edit ${input.path}`,
  async run(input, { call }): Promise<string> {
    const real = await confine(call.cwd, input.path);
    const file = await readText(real);
    const kept = file.text.split(patternOf(input.old_text));
    const matches = kept.length - 1;
    if (matches === 0) throw new Error('old_text is not in the file. It must match exactly, indentation included.');
    if (matches > 1 && !input.all) throw new Error(`old_text occurs ${matches} times. Add context, or set all.`);
    await writeText(real, { ...file, text: kept.join(withEndingsOf(file.text, input.new_text)) });
    return `Replaced ${matches} in ${input.path}.`;
  },
});

async function replacedFile(real: string): Promise<TextFile> {
  try {
    return existsSync(real) ? await readText(real) : NEW_FILE;
  } catch (error) {
    if (error instanceof NotTextError) return NEW_FILE;
    throw error;
  }
}

export const writeFile = defineTool({
  description: 'Creates a file and its folders, or replaces all of its content.',
  inputSchema: z.object({ path, content: z.string() }),
  label: (input) => `Write ${input.path}`,
  async run(input, { call }): Promise<string> {
    const real = await confine(call.cwd, input.path);
    const file = await replacedFile(real);
    await writeText(real, { ...file, text: withEndingsOf(file.text, input.content) });
    return `Wrote ${input.path}.`;
  },
});
