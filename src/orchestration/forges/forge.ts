import * as z from 'zod';
import { type Api, isGone } from './api.ts';

/** Null for a deleted account. */
export const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? null);
export const prose = z
  .string()
  .nullish()
  .transform((text) => (text ?? '').replaceAll('\r\n', '\n').replaceAll('\0', '').trim());

const item = z.object({ number: z.number(), title: prose, body: prose, state: z.string(), html_url: z.string() });
const issue = item.extend({
  user: login,
  labels: z.array(z.object({ name: z.string() })),
  pull_request: z.unknown().optional(),
});
const pull = item.extend({
  node_id: z.string().default(''),
  draft: z.boolean().default(false),
  merged_at: z.string().nullish(),
  head: z.object({ ref: z.string(), repo: z.object({ id: z.number() }).nullish() }),
  base: z.object({ repo: z.object({ id: z.number() }) }),
});
export const comment = z.object({ id: z.number(), user: login, body: prose });

export type Issue = z.infer<typeof issue>;
export type Pull = z.infer<typeof pull>;
export type Comment = z.infer<typeof comment>;

/** A review, or one of its comments on a line. */
export interface Remark extends Omit<Comment, 'id'> {
  id: string;
  place?: string;
}

export interface PullText {
  title: string;
  body: string;
  draft: boolean;
}

/** What GitHub and Gitea do alike. */
export abstract class Forge {
  protected readonly api: Api;
  readonly #writers = new Map<string, boolean>();

  constructor(api: Api) {
    this.api = api;
  }

  /** Who last put the label on the issue. */
  abstract labeller(issue: number, label: string): Promise<string | null>;
  /** Submitted reviews that do not approve, and their comments. */
  abstract remarks(pull: number): Promise<Remark[]>;
  /** One text for each CI job that failed on the commit. */
  abstract redChecks(commit: string): Promise<string[]>;
  abstract editPull(pull: Pull, text: PullText): Promise<void>;
  protected abstract fieldsOf(text: PullText): Record<string, unknown>;

  async defaultBranch(): Promise<string> {
    return (await this.api.get('', z.object({ default_branch: z.string() }))).default_branch;
  }

  async canWrite(user: string | null): Promise<boolean> {
    if (!user) return false;
    const known = this.#writers.get(user);
    if (known !== undefined) return known;
    const { permission } = await this.api
      .get(`/collaborators/${encodeURIComponent(user)}/permission`, z.object({ permission: z.string() }))
      .catch((error: unknown) => {
        if (isGone(error)) return { permission: 'none' };
        throw error;
      });
    const writes = ['write', 'admin', 'owner'].includes(permission);
    this.#writers.set(user, writes);
    return writes;
  }

  /** Access may be withdrawn while a loop runs. */
  forgetWriters(): void {
    this.#writers.clear();
  }

  issue(number: number): Promise<Issue> {
    return this.api.get(`/issues/${number}`, issue);
  }

  async issues(query: { state: 'open' | 'all'; labels?: string }): Promise<Issue[]> {
    const found = await this.api.list('/issues', issue, query);
    return found.filter(({ pull_request }) => !pull_request).sort((a, b) => a.number - b.number);
  }

  openIssue(title: string, body: string): Promise<Issue> {
    return this.api.send('POST', '/issues', { title, body }, issue);
  }

  async closeIssue(number: number): Promise<void> {
    if ((await this.issue(number)).state === 'open')
      await this.api.send('PATCH', `/issues/${number}`, { state: 'closed' }, issue);
  }

  comments(number: number): Promise<Comment[]> {
    return this.api.list(`/issues/${number}/comments`, comment);
  }

  async comment(number: number, body: string): Promise<void> {
    await this.api.send('POST', `/issues/${number}/comments`, { body }, comment);
  }

  pull(number: number): Promise<Pull> {
    return this.api.get(`/pulls/${number}`, pull);
  }

  /** A fork's branch of the same name does not count. */
  async pullFrom(branch: string): Promise<Pull | undefined> {
    const open = await this.api.list('/pulls', pull, { state: 'open' });
    return open.find(({ head, base }) => head.ref === branch && head.repo?.id === base.repo.id);
  }

  openPull(head: string, base: string, text: PullText): Promise<Pull> {
    return this.api.send('POST', '/pulls', { head, base, ...this.fieldsOf(text) }, pull);
  }
}

export function hasLabel({ labels }: Issue, label: string): boolean {
  return labels.some(({ name }) => isSameLabel(name, label));
}

export function isSameLabel(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}

export function describeJob(...parts: string[]): string {
  return parts.filter(Boolean).join('\n');
}
