import { APICallError } from 'ai';
import * as z from 'zod';
import { clip } from '../../../base/text/clip.ts';
import { messageOf } from '../../../core/errors.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import { statusFailure } from '../programs/status.ts';

const MESSAGE_CHARACTERS = 2000;

/** An error sent inside a stream that began with status 200. */
const streamedError = z.object({ message: z.string(), code: z.unknown().optional(), type: z.unknown().optional() });
const STATUS_OF_NAME = new Map<unknown, number>([
  ['authentication_error', 401],
  ['rate_limit_error', 429],
  ['rate_limit_exceeded', 429],
]);

function retryAfterMs({ responseHeaders, responseBody }: APICallError): number | undefined {
  // Google names the delay in the body.
  const value = responseHeaders?.['retry-after'] ?? responseBody?.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1];
  if (!value) return undefined;
  const wait = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, Math.ceil(wait));
}

function httpFailure(error: APICallError): Failed {
  const { statusCode, responseBody, url } = error;
  if (!statusCode || statusCode < 300) {
    return failed('provider', `${new URL(url).host}: ${clip(withCause(error), MESSAGE_CHARACTERS)}`);
  }
  // The SDK knows only each wire's usual error body, and gives the status text for any other.
  const detail = error.data || !responseBody ? error.message : responseBody.trim();
  return statusFailure(statusCode, clip(`${statusCode} ${detail}`, MESSAGE_CHARACTERS), retryAfterMs(error));
}

function withCause(error: Error): string {
  const cause = error.cause ? messageOf(error.cause) : '';
  return error.message.includes(cause) ? error.message : `${error.message}: ${cause}`;
}

export function providerFailure(error: unknown): Failed {
  if (APICallError.isInstance(error)) return httpFailure(error);
  if (error instanceof Error) return failed('provider', clip(withCause(error), MESSAGE_CHARACTERS));
  const { message, code, type } = streamedError.safeParse(error).data ?? { message: JSON.stringify(error) };
  const status = Number(code) || (STATUS_OF_NAME.get(code) ?? STATUS_OF_NAME.get(type));
  return statusFailure(status, clip(message, MESSAGE_CHARACTERS));
}
