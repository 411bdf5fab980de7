// An approval that an earlier run was started for. It is read from GitHub's own records, which a change cannot write.

import * as z from 'zod';
import { digest } from '../../base/text/digest.ts';
import { messageOf } from '../../core/errors.ts';
import { RestApi } from '../../orchestration/forges/clients/rest-api.ts';
import { isSameName } from '../../orchestration/forges/forge.ts';
import { type Approval, objectionTo } from './comparison.ts';

/** A label starts its run within seconds. A later run by the same person may be for another reason. */
const MAX_DELAY_MS = 120_000;

export interface LabelRules {
  approvalLabel: string;
  /** Lets the author approve, for those who work alone. */
  selfApproval?: boolean;
}

export const account = z.object({ login: z.string(), type: z.string().optional() });
const named = z.object({ name: z.string() });
const pullSchema = z.object({
  user: account,
  labels: z.array(named),
  head: z.object({ sha: z.string(), ref: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  base: z.object({ ref: z.string() }),
});
const eventSchema = z.object({
  event: z.string(),
  actor: account.nullable(),
  label: named.optional(),
  created_at: z.string(),
});
const runSchema = z.object({
  head_sha: z.string(),
  created_at: z.string(),
  head_repository: z.object({ id: z.number() }).nullable(),
});
const compareSchema = z.object({
  files: z.array(
    z.object({
      filename: z.string(),
      previous_filename: z.string().optional(),
      status: z.string(),
      sha: z.string().nullable(),
      patch: z.string().optional(),
    }),
  ),
});
type Pull = z.infer<typeof pullSchema>;

export function objectionToLabel(
  by: z.infer<typeof account> | null,
  author: string,
  rules: LabelRules,
): string | undefined {
  return by?.type === 'User' ? objectionTo(by.login, author, rules.selfApproval) : "Only a person's label counts.";
}

/** The label's event does not name the commit that the person saw, but the run that it started does. */
async function labelledCommit(api: RestApi, { head }: Pull, actor: string, at: string): Promise<string | undefined> {
  const runs = await api.list('/actions/runs', runSchema, {
    event: 'pull_request',
    actor,
    branch: head.ref,
    created: `>=${at}`,
  });
  const delayOf = ({ created_at }: { created_at: string }): number => Date.parse(created_at) - Date.parse(at);
  const started = runs.filter(
    (run) => run.head_repository?.id === head.repo?.id && delayOf(run) >= 0 && delayOf(run) <= MAX_DELAY_MS,
  );
  return started.sort((a, b) => delayOf(a) - delayOf(b))[0]?.head_sha;
}

/** By file, a name for its change that survives a rebase. */
async function changesOf(api: RestApi, base: string, commit: string): Promise<Map<string, string>> {
  const { files } = await api.get(`/compare/${encodeURIComponent(base)}...${commit}`, compareSchema);
  return new Map(
    files.flatMap(({ filename, previous_filename: before, status, sha, patch }) => {
      // GitHub gives no patch for a large or binary file.
      const change = digest([before, filename, status, patch?.replace(/^@@ .*? @@/gm, '@@') ?? sha]);
      return [filename, before ?? []].flat().map((path) => [path, change] as const);
    }),
  );
}

async function readApproval(
  api: RestApi,
  number: number,
  head: string | undefined,
  rules: LabelRules,
): Promise<Approval> {
  const isOurs = (label?: { name: string }): boolean => isSameName(label?.name, rules.approvalLabel);
  const pull = await api.get(`/pulls/${number}`, pullSchema);
  if (!pull.labels.some(isOurs)) return { approve: [] };
  const events = await api.list(`/issues/${number}/events`, eventSchema);
  const { actor = null, created_at = '' } =
    events.findLast(({ event, label }) => event === 'labeled' && isOurs(label)) ?? {};
  const objection = objectionToLabel(actor, pull.user.login, rules);
  if (objection || !actor) return { approve: [], objection };
  const seen = await labelledCommit(api, pull, actor.login, created_at);
  if (!seen) return { approve: [], objection: 'The label started no run, so the commit that it was for is unknown.' };
  const [then, now] = await Promise.all(
    [seen, head ?? pull.head.sha].map((commit) => changesOf(api, pull.base.ref, commit)),
  );
  const approve = [...(now ?? [])].flatMap(([path, change]) => (then?.get(path) === change ? path : []));
  const changedSince = `${actor.login} approved ${seen.slice(0, 8)}. That does not cover files that were changed since.`;
  return { approve, approver: actor.login, objection: approve.length < (now?.size ?? 0) ? changedSince : undefined };
}

/** The files of a pull request whose change is still the one that was labelled. `head` is its commit, by default the newest. */
export function earlierApproval(number: number, head: string | undefined, rules: LabelRules): Promise<Approval> {
  const { GITHUB_SERVER_URL: site, GITHUB_REPOSITORY: path, GITHUB_TOKEN: token } = process.env;
  const unread = (why: string): Approval => ({
    approve: [],
    objection: `An earlier approval could not be read. The job's token needs "actions: read" and "pull-requests: read". ${why}`,
  });
  if (!site || !path || !token) return Promise.resolve(unread('GITHUB_TOKEN is not set.'));
  return readApproval(new RestApi('github', { site, path, token }), number, head, rules).catch((error: unknown) =>
    unread(messageOf(error)),
  );
}
