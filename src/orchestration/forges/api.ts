import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import * as z from 'zod';
import { firstLine } from '../../base/text/clip.ts';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import { type Address, isGitHubCloud } from './address.ts';

const Client = Octokit.plugin(paginateRest, retry, throttling);
const REQUEST_TIMEOUT_MS = 30_000;
const RETRIES = 2;
/** A longer wait is reported, not slept through. */
const MAX_WAIT_SECONDS = 60;

type Values = Record<string, unknown>;

class ForgeError extends EnvironmentError {
  status: number | undefined;
}

function baseUrlOf({ type, site }: Address): string {
  if (type === 'gitea') return `${site}/api/v1`;
  return isGitHubCloud(site) ? site.replace('://', '://api.') : `${site}/api/v3`;
}

/** A repository's REST API. Gitea's is close enough to GitHub's to share the client. */
export class Api {
  readonly #client: InstanceType<typeof Client>;
  readonly #address: Address;
  readonly #prefix: string;

  constructor(address: Address, token: string, signal?: AbortSignal) {
    const mayWait = (seconds: number, _request: unknown, _client: unknown, count: number): boolean =>
      seconds <= MAX_WAIT_SECONDS && count < RETRIES;
    const timed: typeof fetch = (url, init) =>
      fetch(url, { ...init, signal: AbortSignal.any([AbortSignal.timeout(REQUEST_TIMEOUT_MS), signal ?? []].flat()) });
    const handlers = { onRateLimit: mayWait, onSecondaryRateLimit: mayWait };
    this.#address = address;
    this.#prefix = `/repos/${address.owner}/${address.repo}`;
    this.#client = new Client({
      auth: token,
      baseUrl: baseUrlOf(address),
      userAgent: 'hive',
      request: { fetch: timed },
      retry: { retries: RETRIES, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
      throttle: address.type === 'github' ? handlers : { enabled: false },
    });
  }

  get<Data>(path: string, schema: z.ZodType<Data>): Promise<Data> {
    return this.send('GET', path, {}, schema);
  }

  /** A POST is not repeated, since it may have worked. Callers look before they make anything. */
  send<Data>(method: string, path: string, values: Values, schema: z.ZodType<Data>): Promise<Data> {
    const request = method === 'POST' ? { retries: 0 } : {};
    return this.#checked(`${method} ${path || '/'}`, schema, async () => {
      return (await this.#client.request(`${method} ${this.#prefix}${path}`, { ...values, request })).data;
    });
  }

  list<Item>(path: string, item: z.ZodType<Item>, query: Values = {}): Promise<Item[]> {
    const route = `GET ${this.#prefix}${path}`;
    return this.#checked(`GET ${path}`, z.array(item), () =>
      this.#address.type === 'github'
        ? this.#client.paginate(route, { ...query, per_page: 100 })
        : this.#pageByNumber(route, query),
    );
  }

  async mutate(name: string, pullRequestId: string): Promise<void> {
    const query = `mutation($id: ID!) { ${name}(input: { pullRequestId: $id }) { clientMutationId } }`;
    await this.#checked(name, z.unknown(), () => this.#client.graphql(query, { id: pullRequestId }));
  }

  /** Some of Gitea's lists have no Link header, some a wrong total, and some ignore the page. */
  async #pageByNumber(route: string, query: Values): Promise<unknown[]> {
    const items = new Map<string, unknown>();
    for (let page = 1, before = -1; items.size > before; page++) {
      before = items.size;
      const { data } = await this.#client.request(route, { ...query, page, limit: 50 });
      for (const item of z.array(z.looseObject({ id: z.number() })).parse(data ?? [])) items.set(`${item.id}`, item);
    }
    return [...items.values()];
  }

  async #checked<Data>(what: string, schema: z.ZodType<Data>, ask: () => Promise<unknown>): Promise<Data> {
    try {
      return schema.parse(await ask());
    } catch (error) {
      const { site, owner, repo } = this.#address;
      const status = z.object({ response: z.object({ status: z.number() }) }).safeParse(error).data?.response.status;
      const cause = error instanceof z.ZodError ? 'The answer is not what its API describes.' : messageOf(error);
      const message = `${site}/${owner}/${repo}: ${what} failed${status ? ` with ${status}` : ''}: ${firstLine(cause, 300)}`;
      throw Object.assign(new ForgeError(message), { status });
    }
  }
}

export function isGone(error: unknown): boolean {
  return error instanceof ForgeError && (error.status === 404 || error.status === 410);
}
