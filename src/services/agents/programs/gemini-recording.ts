// Gemini CLI's events do not say why the model stopped, and they join the text of retried answers.
// Its recording of the model's responses tells both.
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from './json.ts';
import { readLines } from './lines.ts';

export interface Answer {
  text: string;
  finishReason?: string;
}

const part = z.object({ text: z.string().optional(), thought: z.boolean().optional() });
const candidate = z.object({
  finishReason: z.string().optional(),
  content: z.object({ parts: z.array(part).default([]) }).optional(),
});
const recordedStream = z.object({ response: z.array(z.object({ candidates: z.array(candidate).default([]) })) });

/** Under a Google login, recording would cut the program off from that account's quota and admin controls. */
export function mayRecord(env: NodeJS.ProcessEnv): boolean {
  const settings = readLines(join(env.GEMINI_CLI_HOME ?? env.HOME ?? homedir(), '.gemini', 'settings.json'));
  const login = /^(?!\s*\/\/).*"selectedType"\s*:\s*"([^"]+)"/m.exec(settings.join('\n'))?.[1];
  if (login) return login === 'gemini-api-key' || login === 'vertex-ai';
  return Boolean(env.GEMINI_API_KEY) && !env.GOOGLE_GENAI_USE_GCA;
}

export function lastAnswer(recording: string): Answer {
  const lines = readLines(recording);
  const line = lines.findLast((entry) => entry.startsWith('{"method":"generateContentStream"')) ?? '';
  const chunks = parseJson(recordedStream, line)?.response.flatMap(({ candidates }) => candidates.slice(0, 1)) ?? [];
  const parts = chunks.flatMap(({ content }) => content?.parts ?? []);
  return {
    text: parts.map(({ text, thought }) => (thought ? '' : (text ?? ''))).join(''),
    finishReason: chunks.findLast(({ finishReason }) => finishReason)?.finishReason,
  };
}
