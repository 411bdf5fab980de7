import { APICallError } from 'ai';
import * as z from 'zod';
import { clip } from '../../../base/text/clip.ts';
import { EnvironmentError, messageOf } from '../../../core/errors.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import { statusFailure } from '../programs/status.ts';

const MESSAGE_CHARACTERS = 2000;

/** Waiting does not fill an empty account, although OpenAI reports one as a rate limit. */
const EMPTY_ACCOUNT = /insufficient_quota/;

export interface RequestFailure extends Failed {
  /** Set where the same request may yet succeed: the server said that it is `busy`, or gave `no_answer` to read. */
  trouble?: 'busy' | 'no_answer';
}

/** An error sent inside a stream that began with status 200. */
const streamedError = z.object({
  message: z.string(),
  statusCode: z.number().optional(),
  code: z.unknown().optional(),
  type: z.unknown().optional(),
});
const STATUS_OF_NAME = new Map<unknown, number>([
  ['invalid_request_error', 400],
  ['authentication_error', 401],
  ['rate_limit_error', 429],
  ['rate_limit_exceeded', 429],
]);

function classify(status: number | undefined, message: string, body: string, waitMs?: number): RequestFailure {
  const failure = statusFailure(status, clip(message, MESSAGE_CHARACTERS), waitMs);
  const isBusy = !status || status >= 500 || [408, 409, 429].includes(status);
  return isBusy && failure.kind !== 'auth' && !EMPTY_ACCOUNT.test(body) ? { ...failure, trouble: 'busy' } : failure;
}

export function noAnswer(message: string): RequestFailure {
  return { ...failed('provider', clip(message, MESSAGE_CHARACTERS)), trouble: 'no_answer' };
}

export function httpFailure(status: number, body: string): RequestFailure {
  return classify(status, `${status} ${body.trim()}`, body);
}

function retryAfterMs({ responseHeaders, responseBody }: APICallError): number | undefined {
  // Google names the delay in the body.
  const value = responseHeaders?.['retry-after'] ?? responseBody?.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1];
  if (!value) return undefined;
  const wait = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, Math.ceil(wait));
}

function callFailure(error: APICallError): RequestFailure {
  const { statusCode, responseBody = '', url } = error;
  if (!statusCode || statusCode < 300) return noAnswer(`${new URL(url).host}: ${withCause(error)}`);
  // The SDK knows only each wire's usual error body, and gives the status text for any other.
  const detail = error.data || !responseBody ? error.message : responseBody.trim();
  return classify(statusCode, `${statusCode} ${detail}`, responseBody, retryAfterMs(error));
}

function withCause(error: Error): string {
  const cause = error.cause ? messageOf(error.cause) : '';
  return error.message.includes(cause) ? error.message : `${error.message}: ${cause}`;
}

export function providerFailure(error: unknown): RequestFailure {
  if (APICallError.isInstance(error)) return callFailure(error);
  if (error instanceof EnvironmentError) return failed('environment', error.message);
  if (error instanceof Error) return noAnswer(withCause(error));
  const body = JSON.stringify(error);
  const { message, statusCode, code, type } = streamedError.safeParse(error).data ?? { message: body };
  return classify(
    statusCode ?? (Number(code) || (STATUS_OF_NAME.get(code) ?? STATUS_OF_NAME.get(type))),
    message,
    body,
  );
}
