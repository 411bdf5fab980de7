// What to check for the event of a GitHub Actions job.

import * as z from 'zod';
import { readUserFile } from '../../base/text/read.ts';
import { UsageError } from '../../core/errors.ts';
import { isSameName } from '../../orchestration/forges/forge.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { type Approval, type Comparison, changedIn } from './comparison.ts';
import { account, earlierApproval, type LabelRules, objectionToLabel } from './github-label.ts';

const MAX_EVENT_BYTES = 25_000_000;

const named = z.object({ name: z.string() });
const pullRequestEvent = z.object({
  action: z.string(),
  label: named.optional(),
  sender: account,
  pull_request: z.object({
    number: z.number().default(0),
    user: account,
    labels: z.array(named).default([]),
    head: z.object({ sha: z.string() }),
    base: z.object({ ref: z.string() }),
  }),
});
const mergeGroupEvent = z.object({
  merge_group: z.object({ base_sha: z.string(), head_sha: z.string(), head_ref: z.string().default('') }),
});

export interface GithubCheck extends Comparison, Approval {
  /** The commit whose lines GitHub shows. */
  head: string;
}

async function requireCommits(root: string, ...commits: string[]): Promise<void> {
  for (const commit of commits)
    if (!(await resolveCommit(root, commit)))
      throw new UsageError("The pull request's commits are not in this clone. Give actions/checkout fetch-depth: 0.");
}

async function checkOfPullRequest(root: string, event: unknown, rules: LabelRules): Promise<GithubCheck> {
  const { action, label, sender, pull_request: pull } = pullRequestEvent.parse(event);
  const head = pull.head.sha;
  await requireCommits(root, head);
  // GitHub checks out the pull request merged into its base's tip. That is what would land, under today's settings.
  const isMerge = (await resolveCommit(root, 'HEAD^2')) === head;
  const compared = isMerge
    ? { head, ref: 'HEAD', base: 'HEAD^' }
    : { head, ref: head, base: `origin/${pull.base.ref}` };
  if (action === 'labeled' && isSameName(label?.name, rules.approvalLabel)) {
    const objection = objectionToLabel(sender, pull.user.login, rules);
    if (objection) return { ...compared, approve: [], objection };
    return { ...compared, approve: await changedIn(root, compared), approver: sender.login };
  }
  const isLabelled = pull.labels.some(({ name }) => isSameName(name, rules.approvalLabel));
  return { ...compared, ...(isLabelled ? await earlierApproval(pull.number, head, rules) : { approve: [] }) };
}

/** A merge queue tests each pull request on top of those before it, on a branch that is named after it. */
async function checkOfMergeGroup(root: string, event: unknown, rules: LabelRules): Promise<GithubCheck> {
  const { base_sha: base, head_sha: head, head_ref } = mergeGroupEvent.parse(event).merge_group;
  await requireCommits(root, base, head);
  const number = Number(head_ref.match(/\/pr-(\d+)-[\da-f]+$/)?.[1]);
  return { head, ref: head, base, ...(number ? await earlierApproval(number, undefined, rules) : { approve: [] }) };
}

export async function checkOfEvent(root: string, rules: LabelRules): Promise<GithubCheck> {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path } = process.env;
  // On pull_request_target, the checks would run the change's code with the repository's secrets.
  if ((name !== 'pull_request' && name !== 'merge_group') || !path) {
    throw new UsageError(
      `--github needs a pull_request, merge_group or push event of GitHub Actions${name ? `, not ${name}` : ''}. Anywhere else, leave it out.`,
    );
  }
  const event: unknown = JSON.parse(await readUserFile(path, MAX_EVENT_BYTES));
  return (name === 'merge_group' ? checkOfMergeGroup : checkOfPullRequest)(root, event, rules);
}
