import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import * as z from 'zod';
import { isGitHubCloud } from '../address.ts';
import { type ClientOptions, fetchWithTimeout, MAX_WAIT_SECONDS, RETRIES, validated } from './requests.ts';

const Client = Octokit.plugin(paginateRest, retry, throttling);

type Values = Record<string, unknown>;
type Dialect = 'github' | 'gitea';

function baseUrlOf(dialect: Dialect, site: string): string {
  if (dialect === 'gitea') return `${site}/api/v1`;
  return isGitHubCloud(site) ? site.replace('://', '://api.') : `${site}/api/v3`;
}

/** A repository's REST API. Gitea's is close enough to GitHub's to share the client. */
export class RestApi {
  readonly #client: InstanceType<typeof Client>;
  readonly #dialect: Dialect;
  readonly #options: ClientOptions;
  readonly #prefix: string;

  constructor(dialect: Dialect, options: ClientOptions) {
    const mayWait = (seconds: number, _request: unknown, _client: unknown, count: number): boolean =>
      seconds <= MAX_WAIT_SECONDS && count < RETRIES;
    const handlers = { onRateLimit: mayWait, onSecondaryRateLimit: mayWait };
    this.#dialect = dialect;
    this.#options = options;
    this.#prefix = `/repos/${options.path}`;
    this.#client = new Client({
      auth: options.token,
      baseUrl: baseUrlOf(dialect, options.site),
      userAgent: 'hive',
      request: { fetch: fetchWithTimeout(options.signal) },
      retry: { retries: RETRIES, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
      throttle: dialect === 'github' ? handlers : { enabled: false },
    });
  }

  get<Data>(path: string, schema: z.ZodType<Data>, query: Values = {}): Promise<Data> {
    return this.send('GET', path, query, schema);
  }

  /** A POST is not repeated, since it may have worked. Callers look before they make anything. */
  send<Data>(method: string, path: string, values: Values, schema: z.ZodType<Data>): Promise<Data> {
    const request = method === 'POST' ? { retries: 0 } : {};
    return validated(this.#options, `${method} ${path || '/'}`, schema, async () => {
      return (await this.#client.request(`${method} ${this.#prefix}${path}`, { ...values, request })).data;
    });
  }

  list<Item>(path: string, item: z.ZodType<Item>, query: Values = {}): Promise<Item[]> {
    const route = `GET ${this.#prefix}${path}`;
    return validated(this.#options, `GET ${path}`, z.array(item), () =>
      this.#dialect === 'github'
        ? this.#client.paginate(route, { ...query, per_page: 100 })
        : this.#pageByNumber(route, query),
    );
  }

  /** Asks GitHub's GraphQL API. The query gets the repository's `$owner` and `$name`. */
  query<Data>(query: string, values: Values, schema: z.ZodType<Data>): Promise<Data> {
    const [owner, name] = this.#options.path.split('/');
    return validated(this.#options, 'a query', schema, () => this.#client.graphql(query, { owner, name, ...values }));
  }

  /** Calls one of GitHub's GraphQL mutations on a pull request. */
  async mutate(name: string, pullRequestId: string): Promise<void> {
    const query = `mutation($id: ID!) { ${name}(input: { pullRequestId: $id }) { clientMutationId } }`;
    await validated(this.#options, name, z.unknown(), () => this.#client.graphql(query, { id: pullRequestId }));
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
}
