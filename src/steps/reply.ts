import * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import { type Failed, failed, type Passed, passed } from '../core/outcome.ts';

/** Where the object starts that ends `text`, found by walking back over its braces and strings. */
function startOfLastObject(text: string): number {
  let depth = 0;
  let inString = false;
  for (let index = text.length - 1; index >= 0; index--) {
    const character = text[index];
    if (character === '"' && !isEscaped(text, index)) inString = !inString;
    else if (!inString && character === '}') depth++;
    else if (!inString && character === '{' && --depth === 0) return index;
  }
  return -1;
}

function isEscaped(text: string, index: number): boolean {
  let backslashes = 0;
  while (text[index - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

/** The JSON object that ends a reply, bare or in a code fence, and the prose before it. */
export function splitReply(reply: string): { prose: string; object?: unknown } {
  const text = reply
    .trim()
    .replace(/`{3,10}$/, '')
    .trimEnd();
  const start = text.endsWith('}') ? startOfLastObject(text) : -1;
  // An object that is some key's value belongs to a larger one, which was cut short.
  const isInner =
    text.lastIndexOf('{', start - 1) >= 0 && /"\s*:\s*\[?$/.test(text.slice(0, start).trimEnd().slice(-100));
  if (start < 0 || isInner) return { prose: reply.trim() };
  try {
    const prose = text
      .slice(0, start)
      .trimEnd()
      .replace(/`{3,10}\w{0,10}$/, '')
      .trim();
    return { prose, object: JSON.parse(text.slice(start)) };
  } catch {
    return { prose: reply.trim() };
  }
}

export function parseReply<Value>(reply: string, schema: z.ZodType<Value>): Passed<Value> | Failed {
  if (!reply.trim()) return failed('empty', 'The agent replied with nothing.');
  const { object } = splitReply(reply);
  if (object === undefined) {
    return failed('bad_reply', `The reply does not end with a JSON object: ${clip(reply.trim(), 400)}`);
  }
  const parsed = schema.safeParse(object);
  if (parsed.success) return passed(parsed.data);
  const problems = parsed.error.issues.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  return failed('bad_reply', `The reply's JSON is not what was asked for. ${clip(problems.join('; '), 1000)}`);
}

export const nonEmpty = z.string().trim().min(1);

/** Models often write null for what they could have left out. */
export function optionalList<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}
