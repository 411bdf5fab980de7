// GitLab's answers, read into Hive's terms.

import * as z from 'zod';
import type { Issue, Pull, Repository, User } from '../forge.ts';
import { prose } from './requests.ts';

/** The users behind project and group access tokens. */
const BOT_NAME = /^(project|group)_\d+_bot/;

const user = z
  .object({ id: z.number(), username: z.string() })
  .nullish()
  .transform((one): User | null =>
    one ? { id: one.id, name: one.username, isBot: BOT_NAME.test(one.username) } : null,
  );

export const project = z
  .object({
    id: z.number(),
    path_with_namespace: z.string(),
    default_branch: prose,
    issues_access_level: prose,
    forked_from_project: z.object({ path_with_namespace: z.string() }).nullish(),
  })
  .transform(
    (one): Repository => ({
      id: one.id,
      path: one.path_with_namespace,
      defaultBranch: one.default_branch,
      hasIssues: one.issues_access_level !== 'disabled',
      parent: one.forked_from_project?.path_with_namespace,
    }),
  );

const item = z.object({ iid: z.number(), title: prose, description: prose, state: z.string(), web_url: z.string() });

export const issue = item.extend({ author: user, labels: z.array(z.string()), confidential: z.boolean() }).transform(
  ({ title, author, labels, ...rest }): Issue => ({
    number: rest.iid,
    title,
    body: rest.description,
    url: rest.web_url,
    author,
    labels,
    isOpen: rest.state === 'opened',
    isConfidential: rest.confidential,
  }),
);

export const mergeRequest = item
  .extend({
    draft: z.boolean(),
    source_branch: z.string(),
    source_project_id: z.number().nullable(),
    target_project_id: z.number(),
  })
  .transform(({ title, draft, state, ...rest }): Pull & { sourceId: number | null; targetId: number } => ({
    number: rest.iid,
    title,
    body: rest.description,
    url: rest.web_url,
    // A merge request is "locked" for a moment while it is being merged.
    state: state === 'merged' || state === 'closed' ? state : 'open',
    draft,
    branch: rest.source_branch,
    sourceId: rest.source_project_id,
    targetId: rest.target_project_id,
  }));

const note = z.object({
  id: z.number(),
  author: user,
  body: prose,
  system: z.boolean(),
  confidential: z.boolean().nullish(),
  internal: z.boolean().nullish(),
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: prose, new_line: z.number().nullish() }).nullish(),
});

/** Leaves out what GitLab notes by itself, and internal notes, which must not reach a public receipt. */
export const notes = z
  .array(note)
  .transform((all) => all.filter(({ system, confidential, internal }) => !system && !confidential && !internal));

/** The notes that GitLab makes when an issue's title or description is changed. */
export const edits = z
  .array(note.extend({ created_at: z.string() }))
  .transform((all) =>
    all.filter(({ system, body }) => system && /^(<\w+>)?changed (the description|title)/.test(body)),
  );

export const labelEvent = z.object({
  created_at: z.string(),
  id: z.number(),
  user,
  action: z.string(),
  label: z.object({ name: z.string() }).nullish(),
});
