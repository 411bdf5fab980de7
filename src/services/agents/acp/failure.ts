import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { clip } from '../../../base/text/clip.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import { statusFailure } from '../programs/status.ts';
import { OUTPUT_LIMIT } from '../programs/turn.ts';
import { waitIn } from '../programs/wait.ts';
import { AUTH_REQUIRED } from './authenticate.ts';

/** For agents that pass on only the provider's words. These are matched against an error, never a reply. */
const STATUS_OF_WORDS: [RegExp, number][] = [
  [/(invalid|incorrect) (x-)?api[ -]key|authentication_error|unauthorized/i, 401],
  [/rate[ _]limit|too many requests/i, 429],
];

const httpStatus = z.int().min(400).max(599);
const withStatus = z.object({ status: z.unknown().optional(), statusCode: z.unknown().optional() });

/** ACP has no code for a provider's errors. Agents put the HTTP status in the code or in the data. */
export function requestFailure({ code, message, data }: RequestError): Failed {
  const text = clip(data == null ? message : `${message} ${JSON.stringify(data)}`, 2000);
  if (code === AUTH_REQUIRED) return failed('auth', `Log in with the agent's own program first: ${text}`);
  const { status, statusCode } = withStatus.safeParse(data).data ?? {};
  const found = [code, status, statusCode].map((value) => httpStatus.safeParse(value).data).find(Boolean);
  return statusFailure(found ?? STATUS_OF_WORDS.find(([words]) => words.test(text))?.[1], text, waitIn(text));
}

export function stopFailure(reason: string): Failed {
  if (reason === 'max_tokens') return OUTPUT_LIMIT;
  if (reason === 'max_turn_requests') return failed('timeout', 'The agent reached its limit of turns.');
  return failed('provider', `The agent stopped early (${clip(reason, 100)}).`);
}
