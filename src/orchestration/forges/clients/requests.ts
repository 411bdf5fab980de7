// What the clients of all forges share.

import * as z from 'zod';
import { httpFetch } from '../../../base/http/fetch.ts';
import { firstLine } from '../../../base/text/clip.ts';
import { messageOf } from '../../../core/errors.ts';
import { ForgeError, isForbidden, isGone } from '../errors.ts';

const REQUEST_TIMEOUT_MS = 30_000;
export const RETRIES = 2;
/** A rate limit that lasts longer is reported, not slept through. */
export const MAX_WAIT_SECONDS = 60;

export interface ClientOptions {
  /** The forge's front page, without a last slash. */
  site: string;
  /** The repository's path on the forge. */
  path: string;
  token: string;
  signal?: AbortSignal;
}

export const prose = z
  .string()
  .nullish()
  .transform((text) => (text ?? '').replaceAll('\r\n', '\n').replaceAll('\0', '').trim());

export function fetchWithTimeout(signal?: AbortSignal): typeof fetch {
  return (url, init) => {
    // Node 20 can collect an AbortSignal.timeout that only AbortSignal.any refers to, and it then never fires.
    const timeout = new AbortController();
    const reason = new Error(`No answer within ${REQUEST_TIMEOUT_MS / 1000} s.`);
    setTimeout(() => timeout.abort(reason), REQUEST_TIMEOUT_MS).unref();
    return httpFetch(url, { ...init, signal: AbortSignal.any([timeout.signal, signal ?? []].flat()) });
  };
}

/** Validates an answer, and turns any failure into a `ForgeError` that names the repository and the request. */
export async function validated<Data>(
  { site, path }: ClientOptions,
  request: string,
  schema: z.ZodType<Data>,
  send: () => Promise<unknown>,
): Promise<Data> {
  try {
    return schema.parse(await send());
  } catch (error) {
    const status = z.object({ response: z.object({ status: z.number() }) }).safeParse(error).data?.response.status;
    const cause = error instanceof z.ZodError ? 'The answer is not what its API describes.' : messageOf(error);
    const message = `${site}/${path}: ${request} failed${status ? ` with ${status}` : ''}: ${firstLine(cause, 300)}`;
    throw Object.assign(new ForgeError(message), { status });
  }
}

/** Whether the token may make a request. Forges answer 404 for what a token may not see. */
export function isAllowed(request: Promise<unknown>): Promise<boolean> {
  return request.then(
    () => true,
    (error: unknown) => {
      if (isForbidden(error) || isGone(error)) return false;
      throw error;
    },
  );
}
