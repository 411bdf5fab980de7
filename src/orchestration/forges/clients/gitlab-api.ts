import { setTimeout as sleep } from 'node:timers/promises';
import { Gitlab } from '@gitbeaker/core';
import { createRequesterFn, type FormattedResponse, type RequestOptions } from '@gitbeaker/requester-utils';
import type * as z from 'zod';
import { messageOf } from '../../../core/errors.ts';
import { type ClientOptions, fetchWithTimeout, MAX_WAIT_SECONDS, RETRIES, validated } from './requests.ts';

type Client = InstanceType<typeof Gitlab<false>>;

/** Undefined if the request is not to be sent again. A POST that met a server error, or got no answer, may have worked. */
function secondsToWait(
  response: Response | undefined,
  method: string | undefined,
  attempt: number,
): number | undefined {
  if (attempt > RETRIES) return undefined;
  if (!response || response.status >= 500) return method === 'POST' ? undefined : attempt ** 2;
  if (response.status !== 429) return undefined;
  const seconds = Number(response.headers.get('retry-after') ?? MAX_WAIT_SECONDS);
  return seconds <= MAX_WAIT_SECONDS ? seconds : undefined;
}

/** Replaces Gitbeaker's own transport, which ignores proxies and Retry-After, and repeats a POST after a 502. */
async function send(endpoint: string, options: RequestOptions, signal?: AbortSignal): Promise<FormattedResponse> {
  const { prefixUrl = '', searchParams, method, headers, body } = options;
  const url = `${prefixUrl.replace(/\/$/, '')}/${endpoint}${searchParams ? `?${searchParams}` : ''}`;
  for (let attempt = 1; ; attempt++) {
    const { response, text } = await fetchWithTimeout(signal)(url, { method, headers, body })
      .then(async (answer) => ({ response: answer, text: await answer.text() }))
      .catch((error: Error) => ({ response: undefined, text: messageOf(error.cause ?? error) }));
    if (response?.ok) {
      const data = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
      return { body: data, headers: Object.fromEntries(response.headers), status: response.status };
    }
    const seconds = secondsToWait(response, method, attempt);
    const cause = response?.status === 429 ? 'The rate limit is reached.' : text;
    if (seconds === undefined) throw Object.assign(new Error(cause), { response });
    await sleep(seconds * 1000, undefined, { signal });
  }
}

export class GitLabApi {
  readonly #client: Client;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    const requesterFn = createRequesterFn(
      async (_resource, request) => request,
      (endpoint, request) => send(endpoint, request as RequestOptions, options.signal) as never,
    );
    this.#options = options;
    // Every kind of token works as a bearer token, and a redirect to another host drops that header.
    this.#client = new Gitlab({ host: options.site, oauthToken: options.token, requesterFn, rateLimits: {} });
  }

  /** `action` names the request in errors. `call` gets the client and the project's path. */
  request<Data>(
    action: string,
    schema: z.ZodType<Data>,
    call: (client: Client, project: string) => Promise<unknown>,
  ): Promise<Data> {
    return validated(this.#options, action, schema, () => call(this.#client, this.#options.path));
  }
}
