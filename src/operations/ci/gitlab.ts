// What to check in a merge request's pipeline on GitLab.

import * as z from 'zod';
import { messageOf, UsageError } from '../../core/errors.ts';
import { fetchWithTimeout } from '../../orchestration/forges/clients/requests.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { type Approval, type Comparison, changedIn, objectionTo } from './comparison.ts';

const mergeRequest = z.object({ author: z.object({ username: z.string() }) });

/** No variable names the author. */
async function readAuthor({
  CI_API_V4_URL,
  CI_MERGE_REQUEST_PROJECT_ID,
  CI_MERGE_REQUEST_IID,
  CI_JOB_TOKEN = '',
}: NodeJS.ProcessEnv): Promise<string> {
  const url = `${CI_API_V4_URL}/projects/${CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${CI_MERGE_REQUEST_IID}`;
  const response = await fetchWithTimeout()(url, { headers: { 'job-token': CI_JOB_TOKEN } });
  if (!response.ok) throw new Error(`GitLab answered ${response.status}.`);
  return mergeRequest.parse(await response.json()).author.username;
}

function objectionToApprover(approver: string): Promise<string | undefined> {
  return readAuthor(process.env).then(
    (author) => objectionTo(approver, author),
    (error: unknown) =>
      `The approval by ${approver} does not count, since the author could not be read. ${messageOf(error)}`,
  );
}

export async function checkOfPipeline(root: string, selfApproval?: boolean): Promise<Comparison & Approval> {
  const {
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: forkPoint,
    HIVE_APPROVER: approver,
  } = process.env;
  // The target is named only in a pipeline for the merged result.
  const base = target || forkPoint;
  if (!base) throw new UsageError("--gitlab needs a merge request's pipeline. Anywhere else, leave it out.");
  if (!(await resolveCommit(root, base)))
    throw new UsageError("The merge request's base is not in this clone. Set GIT_DEPTH to 0.");
  const compared = { ref: 'HEAD', base };
  const objection = approver && !selfApproval ? await objectionToApprover(approver) : undefined;
  if (!approver || objection) return { ...compared, approve: [], objection };
  return { ...compared, approve: await changedIn(root, compared), approver };
}
