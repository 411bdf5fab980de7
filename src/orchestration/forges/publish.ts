import { clip } from '../../base/text/clip.ts';
import { messageOf } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { PullPlan } from '../../services/config/run-spec.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { isAncestor } from '../../services/workspace/repository.ts';
import type { Project } from '../project/project.ts';
import { receiptOf } from '../runs/inspect.ts';
import { commitOnTop, ForeignCommitsError, foreignCommits, recordAsHives } from './branch-history.ts';
import type { Connection } from './connection.ts';
import type { Pull, PullText } from './forge.ts';
import { paragraph } from './markdown.ts';
import { findBase } from './plan.ts';
import { introductionOf, joinBody, reportOn } from './pull-body.ts';
import { fillTemplate, readTemplate } from './template.ts';

const MAX_SUMMARY_CHARACTERS = 2000;

export interface Published {
  number: number;
  url: string;
  draft: boolean;
  /** What went wrong without keeping the pull request from opening. */
  warning?: string;
}

type PublishableRun = RunResult & { commit: string };

export function isPublishable(run: RunResult): run is PublishableRun {
  return run.commit !== null && ['verified', 'checked', 'unverified'].includes(run.status);
}

/** The commits that the run and the earlier runs of its change started from. The user may have merged the branch into one. */
function startsOf({ runs }: Project, { id, base }: RunResult): string[] {
  const thread = [...(runs.spec(id).thread?.runs ?? []), id].filter((one) => runs.has(one));
  return thread.map((one) => runs.spec(one).given.work).flatMap((work) => (work.base === base ? work.commit : []));
}

/** The run's commit, unless people have pushed to the branch. Then it is a commit on top of theirs. */
async function commitToPush(
  { project }: Connection,
  run: PublishableRun,
  plan: PullPlan,
  tips: { base: string; branch?: string },
): Promise<string> {
  const { base, branch } = tips;
  if (!branch || (await foreignCommits(project, branch, [base, run.commit])).length === 0) return run.commit;
  // The run has their changes only if it started from them.
  const starts = [plan.replaces ?? [], startsOf(project, run)].flat();
  if ((await foreignCommits(project, branch, [base, ...starts])).length === 0) return commitOnTop(project, branch, run);
  throw new ForeignCommitsError(
    `${plan.branch} on the forge has commits that this work lacks. Hive does not overwrite them.`,
  );
}

async function describe(
  connection: Connection,
  run: RunResult,
  { receipt, known, plan, baseTip }: { receipt: Receipt | null; known?: Pull; plan: PullPlan; baseTip: string },
): Promise<PullText> {
  const { project, hide } = connection;
  const { subject = run.title } = project.runs.spec(run.id);
  const template = known ? undefined : await readTemplate(connection, baseTip);
  const summary = paragraph(clip(hide(receipt?.plan?.summary ?? subject), MAX_SUMMARY_CHARACTERS));
  const closes = receipt ? plan.issue : undefined;
  const introduction = template ? fillTemplate(template, summary, closes) : introductionOf(known?.body ?? '');
  const coversAll = await isAncestor(project.root, run.base, baseTip);
  const body = joinBody(introduction, hide(reportOn(run, receipt, { issue: plan.issue, coversAll })));
  // A person may have changed the title, and a follow-up's own title names only a part of the work.
  return { title: known?.title ?? hide(subject), body, draft: !receipt };
}

/** Pushes a run and opens or updates its pull request. It can be repeated after a failure at any point. */
export async function publish(connection: Connection, run: PublishableRun, plan: PullPlan): Promise<Published> {
  const { project, forgeAt, remote } = connection;
  const { branch, upstream } = plan;
  const forge = forgeAt(upstream);
  await remote.fetch(upstream);
  const { tip: baseTip } = await findBase(connection, upstream, plan.base);
  const tip = await remote.tip(branch);
  const commit = await commitToPush(connection, run, plan, { base: baseTip, branch: tip });
  const source = { branch, fork: upstream ? await forgeAt().repository() : undefined };
  const known = await forge.findPull(source);
  const receipt = await receiptOf(project, run);
  const text = await describe(connection, run, { receipt, known, plan, baseTip });

  // The branch is pushed after these two, since its CI needs them.
  await remote.pushLfsObjects(baseTip, run.commit);
  const warning = await (receipt &&
    remote.pushReceipts(receipt.tree, run.id).then(
      () => undefined,
      (error: unknown) =>
        `The remote did not take the receipt, so "hive verify" will not find it there. ${messageOf(error)}`,
    ));
  // Unproved work must never show under an earlier receipt, nor a receipt over earlier work.
  if (known && text.draft) await forge.editPull(known, text);
  const { check, uncommitted } = project.runs.spec(run.id);
  // A commit that the user made and Hive only checked is never Hive's to replace.
  if (!check || uncommitted) recordAsHives(project, commit);
  await remote.pushBranch(commit, branch, tip);
  if (known && !text.draft) await forge.editPull(known, text);
  const { number, url } = known ?? (await forge.openPull(source, plan.base, text));
  return { number, url, draft: text.draft, ...(warning && { warning }) };
}
