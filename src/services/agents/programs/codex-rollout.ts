import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Usage } from '../../../core/schemas/usage.ts';
import { parseJson } from './json.ts';
import { readLines } from './lines.ts';

export const codexTokens = z
  .object({ input_tokens: z.number(), output_tokens: z.number() })
  .transform((used): Usage => ({ inputTokens: used.input_tokens, outputTokens: used.output_tokens }));

const context = z.object({ payload: z.object({ model: z.string() }) });
const count = z.object({ payload: z.object({ info: z.object({ total_token_usage: codexTokens }) }) });

/** Codex files a session under the local day on which it began. */
function findRollout(env: NodeJS.ProcessEnv, session: string, days: Date[]): string | undefined {
  const sessions = join(env.CODEX_HOME ?? join(env.HOME ?? homedir(), '.codex'), 'sessions');
  return days
    .map((day) => [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => `${part}`.padStart(2, '0')))
    .map((parts) => join(sessions, ...parts))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .find((file) => file.endsWith(`${session}.jsonl`));
}

/** Codex's events name no model, and give no tokens for a turn that failed. Its record of the session has both. */
export function recordedUsage(env: NodeJS.ProcessEnv, session: string, started: Date): Usage {
  const file = findRollout(env, session, [started, new Date()]);
  const lines = file ? readLines(file) : [];
  const last = (marker: string): string => lines.findLast((line) => line.includes(marker)) ?? '';
  return {
    ...parseJson(count, last('"total_token_usage":'))?.payload.info.total_token_usage,
    model: parseJson(context, last('"type":"turn_context"'))?.payload.model,
  };
}
