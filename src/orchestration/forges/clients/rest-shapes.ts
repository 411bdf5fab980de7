// The answers that GitHub and Gitea give alike, read into Hive's terms.

import * as z from 'zod';
import type { Comment, Issue, Pull, Repository, User } from '../forge.ts';
import { prose } from './requests.ts';

export const user = z
  .object({ id: z.number(), login: z.string(), type: z.string().optional() })
  .nullish()
  .transform((one): User | null => (one ? { id: one.id, name: one.login, isBot: one.type === 'Bot' } : null));

export const repository = z
  .object({
    id: z.number(),
    full_name: z.string(),
    default_branch: z.string(),
    has_issues: z.boolean(),
    parent: z.object({ full_name: z.string() }).nullish(),
  })
  .transform(
    (one): Repository => ({
      id: one.id,
      path: one.full_name,
      defaultBranch: one.default_branch,
      hasIssues: one.has_issues,
      parent: one.parent?.full_name,
    }),
  );

const item = z.object({ number: z.number(), title: prose, body: prose, state: z.string(), html_url: z.string() });

export const issue = item
  .extend({ user, labels: z.array(z.object({ name: z.string() })), pull_request: z.unknown().optional() })
  .transform(
    ({ number, title, body, ...rest }): Issue => ({
      number,
      title,
      body,
      url: rest.html_url,
      author: rest.user,
      isOpen: rest.state === 'open',
      labels: rest.labels.map(({ name }) => name),
      isPull: Boolean(rest.pull_request),
    }),
  );

export const pull = item
  .extend({
    draft: z.boolean().default(false),
    merged_at: z.string().nullish(),
    head: z.object({ ref: z.string(), repo: z.object({ id: z.number() }).nullish() }),
    base: z.object({ repo: z.object({ id: z.number() }) }),
  })
  .transform(({ number, title, body, draft, head, base, ...rest }): Pull & { sourceId?: number; targetId: number } => ({
    number,
    title,
    body,
    draft,
    url: rest.html_url,
    state: rest.merged_at ? 'merged' : rest.state === 'open' ? 'open' : 'closed',
    branch: head.ref,
    sourceId: head.repo?.id,
    targetId: base.repo.id,
  }));

/** The fields of comments, reviews and timeline events. */
export const post = z.object({ id: z.number(), user, body: prose });

export const comment = post.transform(({ id, user, body }): Comment => ({ id, author: user, body }));
