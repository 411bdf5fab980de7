// GitHub reports CI in three APIs, and a token may be able to read only some of them.

import * as z from 'zod';
import { ifGone } from '../errors.ts';
import type { FailedJob, Query } from '../forge.ts';
import { actionsStepLog } from './job-logs.ts';
import { prose } from './requests.ts';
import type { RestApi } from './rest-api.ts';

const concluded = z.object({ name: prose, conclusion: z.string().nullable() });
const step = concluded.extend({ started_at: z.string().nullish(), completed_at: z.string().nullish() });
const job = concluded.extend({ id: z.number(), html_url: prose, steps: z.array(step).default([]) });
const run = concluded.extend({ id: z.number(), workflow_id: z.number(), event: z.string(), html_url: prose });
const checkRun = concluded.extend({
  html_url: prose,
  app: z.object({ slug: z.string().optional() }).nullish(),
  output: z.object({ title: prose, summary: prose, text: prose }),
});
const status = z.object({ state: z.string(), context: z.string(), description: prose, target_url: prose });
/** Octokit decodes a download only if the storage calls it text. */
const download = z.string().or(z.instanceof(ArrayBuffer).transform((bytes) => new TextDecoder().decode(bytes)));

function hasFailed({ conclusion }: z.infer<typeof concluded>): boolean {
  return conclusion === 'failure' || conclusion === 'timed_out' || conclusion === 'startup_failure';
}

async function failedJobsOfRun(api: RestApi, { id, name, html_url }: z.infer<typeof run>): Promise<FailedJob[]> {
  const jobs = (await api.list(`/actions/runs/${id}/jobs`, job, { filter: 'latest' })).filter(hasFailed);
  if (jobs.length === 0)
    return [{ name, details: ['No job of it failed. Its workflow file may be invalid.', html_url] }];
  return jobs.map((one) => {
    const failed = one.steps.find(hasFailed);
    return {
      name: `${name} / ${one.name}`,
      details: [failed ? `Failed step: ${failed.name}` : '', one.html_url],
      log: async () => actionsStepLog(await api.get(`/actions/jobs/${one.id}/logs`, download), failed),
    };
  });
}

/** Only a run's conclusion tells whether a failed job was allowed to fail, so a run under way is left for later. */
async function failedActions(api: RestApi, commit: string): Promise<FailedJob[]> {
  // An Enterprise Server may have Actions turned off.
  const runs = await api.list('/actions/runs', run, { head_sha: commit }).catch(ifGone([]));
  const newest = new Map(runs.toSorted((a, b) => a.id - b.id).map((one) => [`${one.workflow_id} ${one.event}`, one]));
  const jobs: FailedJob[] = [];
  for (const one of [...newest.values()].filter(hasFailed)) jobs.push(...(await failedJobsOfRun(api, one)));
  return jobs;
}

async function failedStatuses(api: RestApi, commit: string): Promise<FailedJob[]> {
  const statuses = await api.list(`/commits/${commit}/statuses`, status);
  // The newest of each context comes first.
  return statuses
    .filter((one) => statuses.find(({ context }) => context === one.context) === one)
    .filter(({ state }) => state === 'failure' || state === 'error')
    .map(({ context, description, target_url }) => ({ name: context, details: [description, target_url] }));
}

export function failedGitHubJobs(api: RestApi, commit: string): Query<FailedJob>[] {
  let hasReadActions = false;
  const readActions = async (): Promise<FailedJob[]> => {
    const jobs = await failedActions(api, commit);
    hasReadActions = true;
    return jobs;
  };
  // The check runs of Actions have no text, so they count only where its own API could not be read.
  const readChecks = async (): Promise<FailedJob[]> =>
    (await api.list(`/commits/${commit}/check-runs`, checkRun))
      .filter((one) => hasFailed(one) && !(hasReadActions && one.app?.slug === 'github-actions'))
      .map(({ name, output, html_url }) => ({ name, details: [output.title, output.summary, output.text, html_url] }));
  return [
    { subject: 'the jobs of Actions', read: readActions },
    { subject: 'the checks of apps other than Actions', read: readChecks },
    { subject: 'commit statuses', read: () => failedStatuses(api, commit) },
  ];
}
