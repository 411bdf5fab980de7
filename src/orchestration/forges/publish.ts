import { clip } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { EnvironmentError, UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { PullPlan } from '../../services/config/run-spec.ts';
import { literal, receiptAsMarkdown } from '../../services/receipts/render.ts';
import { receiptRefs } from '../../services/receipts/storage.ts';
import { currentBranch, isAncestor } from '../../services/workspace/repository.ts';
import { receiptOf } from '../runs/inspect.ts';
import type { Connection } from './connection.ts';
import type { PullText } from './forge.ts';

/** GitHub takes 65,536. */
const MAX_BODY_CHARACTERS = 60_000;

export interface Published {
  number: number;
  url: string;
  draft: boolean;
}

export class ForeignCommitsError extends EnvironmentError {}

/** The same work always gets the same branch, and so the same pull request. */
export function pullBranchOf(issue: number | undefined, task: string): string {
  return issue ? `hive/issue-${issue}` : `hive/task-${digest(task.trim()).slice(0, 10)}`;
}

/** The branch that pull requests go into, with its tip as of the last fetch. */
export async function findBase(
  { project, forge, remote, address }: Connection,
  name?: string,
): Promise<{ base: string; tip: string }> {
  const base = name ?? (await currentBranch(project.root)) ?? (await forge.defaultBranch());
  const tip = await remote.tip(base);
  if (!tip) throw new UsageError(`${address.remote} has no branch ${base} to open a pull request into. Push it first.`);
  return { base, tip };
}

/** Refuses a start that the forge lacks: the pull request would hold commits that its receipt does not cover. */
export async function planPull(connection: Connection, start: string, task: string, issue?: number): Promise<PullPlan> {
  const { project, remote, address, alone } = connection;
  await alone(() => remote.fetch());
  const { base, tip } = await findBase(connection);
  if (!(await isAncestor(project.root, start, tip))) {
    throw new UsageError(`The work starts from commits that ${base} on ${address.remote} lacks. Push them first.`);
  }
  return { branch: pullBranchOf(issue, task), base, issue };
}

export function isPublishable(run: RunResult): run is RunResult & { commit: string } {
  return run.commit !== null && (run.status === 'verified' || run.status === 'unverified');
}

async function describe(
  connection: Connection,
  run: RunResult,
  plan: PullPlan,
): Promise<PullText & { refs: string[] }> {
  const { project, hide } = connection;
  const receipt = await receiptOf(project, run);
  const missing = run.status === 'verified' ? ['Its receipt is gone.'] : run.notChecked;
  const proof = receipt
    ? receiptAsMarkdown(receipt)
    : `## Not verified\n\nHive has no proof of this change.\n\n${missing.map((line) => `- ${literal(line)}`).join('\n')}`;
  const link = plan.issue ? `${receipt ? 'Closes' : 'For'} #${plan.issue}.\n\n` : '';
  return {
    title: hide(project.runs.spec(run.id).subject ?? run.title),
    body: hide(`${link}${clip(proof, MAX_BODY_CHARACTERS)}`),
    draft: !receipt,
    refs: receipt ? receiptRefs(receipt.tree) : [],
  };
}

/** Pushes a run and opens or updates its pull request. It can be repeated after a failure at any point. */
export async function publish(
  connection: Connection,
  run: RunResult & { commit: string },
  plan: PullPlan,
): Promise<Published> {
  const { project, forge, remote } = connection;
  const { refs, ...text } = await describe(connection, run, plan);
  await remote.fetch();
  const tip = await remote.tip(plan.branch);
  const mayReplace = !tip || tip === plan.replaces || project.state.get(`forge/pushed/${tip}`);
  if (!mayReplace && !(await isAncestor(project.root, tip, run.commit))) {
    throw new ForeignCommitsError(
      `${plan.branch} on the forge has commits that were not pushed from here. Hive does not overwrite them.`,
    );
  }
  const known = await forge.pullFrom(plan.branch);
  // Unproved work must never show under an earlier receipt, nor a receipt over earlier work.
  if (known && text.draft) await forge.editPull(known, text);
  project.state.set(`forge/pushed/${run.commit}`, true);
  await remote.push(run.commit, plan.branch, tip, refs);
  if (known && !text.draft) await forge.editPull(known, text);
  const { number, html_url: url } = known ?? (await forge.openPull(plan.branch, plan.base, text));
  return { number, url, draft: text.draft };
}
