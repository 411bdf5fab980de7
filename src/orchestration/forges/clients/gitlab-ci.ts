import * as z from 'zod';
import { isForbidden, isGone } from '../errors.ts';
import type { FailedJob } from '../forge.ts';
import type { GitLabApi } from './gitlab-api.ts';
import { gitLabScriptLog } from './job-logs.ts';
import { prose } from './requests.ts';

const FAILED = { scope: 'failed', perPage: 100 } as const;

const pipeline = z.object({ id: z.number(), project_id: z.number(), sha: z.string(), web_url: prose });
const headPipeline = pipeline.extend({ status: z.string(), ref: z.string(), yaml_errors: prose });
const job = z.object({
  id: z.number(),
  name: z.string(),
  allow_failure: z.boolean(),
  failure_reason: prose,
  web_url: prose,
});
/** A job that starts another pipeline. */
const bridge = job.extend({ downstream_pipeline: pipeline.nullish() });
const status = z.object({ name: z.string(), status: z.string(), description: prose, target_url: prose });

function mustPass({ allow_failure }: z.infer<typeof job>): boolean {
  return !allow_failure;
}

function describe({ name, failure_reason, web_url }: z.infer<typeof job>): FailedJob {
  return { name, details: [failure_reason, web_url] };
}

async function failedJobsOf(api: GitLabApi, { id, project_id }: z.infer<typeof pipeline>): Promise<FailedJob[]> {
  const jobs = await api.request('listing jobs', z.array(job), ({ Jobs }) =>
    Jobs.all(project_id, { pipelineId: id, ...FAILED }),
  );
  const found: FailedJob[] = jobs.filter(mustPass).map((one) => ({
    ...describe(one),
    log: () =>
      api.request('reading a log', z.string(), ({ Jobs }) => Jobs.showLog(project_id, one.id)).then(gitLabScriptLog),
  }));
  const bridges = await api.request('listing trigger jobs', z.array(bridge), ({ Jobs }) =>
    Jobs.allPipelineBridges(project_id, id, FAILED),
  );
  for (const one of bridges.filter(mustPass)) {
    // The other pipeline may be in a project that the token cannot read. The trigger job then stands for it.
    const downstream =
      one.downstream_pipeline &&
      (await failedJobsOf(api, one.downstream_pipeline).catch((error: unknown) => {
        if (!isForbidden(error) && !isGone(error)) throw error;
      }));
    found.push(...(downstream?.length ? downstream : [describe(one)]));
  }
  return found;
}

/** Just after a push, a merge request still shows the pipeline of the commit before. */
async function isFor(
  api: GitLabApi,
  { sha, ref, project_id }: z.infer<typeof headPipeline>,
  commit: string,
): Promise<boolean> {
  if (sha === commit) return true;
  // A pipeline for merged results runs on a merge of the commit with the base.
  if (!/^refs\/merge-requests\/\d+\/(merge|train)$/.test(ref)) return false;
  const merge = z.object({ parent_ids: z.array(z.string()) });
  return (
    await api.request('reading a commit', merge, ({ Commits }) => Commits.show(project_id, sha))
  ).parent_ids.includes(commit);
}

export async function failedGitLabJobs(api: GitLabApi, number: number, commit: string): Promise<FailedJob[]> {
  const { head_pipeline: head } = await api.request(
    `reading merge request ${number}`,
    z.object({ head_pipeline: headPipeline.nullish() }),
    ({ MergeRequests }, path) => MergeRequests.show(path, number),
  );
  if (head?.status !== 'failed' || !(await isFor(api, head, commit))) return [];
  const jobs = await failedJobsOf(api, head);
  if (jobs.length > 0) return jobs;
  // What is left is a CI service outside GitLab, or a pipeline that could not start.
  const statuses = await api.request('listing commit statuses', z.array(status), ({ Commits }) =>
    Commits.allStatuses(head.project_id, head.sha),
  );
  const failed = statuses.filter((one) => one.status === 'failed');
  if (failed.length === 0) return [{ name: 'The pipeline', details: [head.yaml_errors, head.web_url] }];
  return failed.map(({ name, description, target_url }) => ({ name, details: [description, target_url] }));
}
