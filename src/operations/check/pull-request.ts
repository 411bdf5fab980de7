import * as z from 'zod';
import { readUserFile } from '../../base/text/read.ts';
import { UsageError } from '../../core/errors.ts';
import { findCheckBase } from '../../services/workspace/check-base.ts';
import { fields, git } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';

const MAX_EVENT_BYTES = 25_000_000;

const eventSchema = z.object({
  action: z.string(),
  label: z.object({ name: z.string() }).optional(),
  sender: z.object({ login: z.string(), type: z.string() }),
  pull_request: z.object({ head: z.object({ sha: z.string() }), base: z.object({ ref: z.string() }) }),
});
type PullRequestEvent = z.infer<typeof eventSchema>;

export interface PullRequest {
  /** The pull request's own last commit, whose lines GitHub shows. */
  head: string;
  ref: string;
  base: string;
  approve: string[];
  approver?: string;
}

async function readEvent(): Promise<PullRequestEvent> {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path } = process.env;
  // On pull_request_target, the checks would run the change's code with the repository's secrets.
  if (name !== 'pull_request' || !path) {
    throw new UsageError(`--github needs a pull_request event of GitHub Actions${name ? `, not ${name}` : ''}.`);
  }
  return eventSchema.parse(JSON.parse(await readUserFile(path, MAX_EVENT_BYTES)));
}

/** GitHub checks out the pull request merged into its base's tip. That is what would land, under today's settings. */
async function comparisonOf(root: string, { head, base }: PullRequestEvent['pull_request']): Promise<[string, string]> {
  if (!(await resolveCommit(root, head.sha))) {
    throw new UsageError("The pull request's commits are not in this clone. Give actions/checkout fetch-depth: 0.");
  }
  const isMerge = (await resolveCommit(root, 'HEAD^2')) === head.sha;
  return isMerge ? ['HEAD', 'HEAD^'] : [head.sha, `origin/${base.ref}`];
}

/**
 * What to check for the event of a GitHub Actions job. Only the run that a person starts by adding `label` has their
 * approval. The label's presence counts for nothing, since it stays when further commits are pushed.
 */
export async function pullRequestToCheck(root: string, label: string): Promise<PullRequest> {
  const { action, label: added, sender, pull_request: pull } = await readEvent();
  const [ref, base] = await comparisonOf(root, pull);
  const compared = { head: pull.head.sha, ref, base };
  const isApproved =
    action === 'labeled' && added?.name.toLowerCase() === label.toLowerCase() && sender.type === 'User';
  if (!isApproved) return { ...compared, approve: [] };
  const { commit } = await findCheckBase(root, ref, base);
  const approve = fields(await git(root, ['diff', '--name-only', '--no-renames', '-z', commit, ref]));
  return { ...compared, approve, approver: sender.login };
}
