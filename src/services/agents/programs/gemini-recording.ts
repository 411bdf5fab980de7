// Gemini CLI's events do not say why the model stopped, and they join the text of retried answers.
// Its recording of the model's responses tells both.
import * as z from 'zod';
import { geminiLogin } from './gemini-login.ts';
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
  const login = geminiLogin(env);
  return login === 'gemini-api-key' || login === 'vertex-ai';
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
