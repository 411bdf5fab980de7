import type { Setback } from '../../core/engine.ts';
import { EnvironmentError } from '../../core/errors.ts';
import { whyUnverified } from '../../core/evidence.ts';
import { passed, rejected } from '../../core/outcome.ts';
import { receiptOfMerge } from '../../services/receipts/receipt.ts';
import { writeReceipt } from '../../services/receipts/storage.ts';
import { advance, merge } from '../../services/workspace/merge.ts';
import { rebase } from '../../services/workspace/rebase.ts';
import { isAncestor, resolveCommit } from '../../services/workspace/repository.ts';
import type { Merged, MergeOutcome, MergeRequest } from '../../steps/merge-request.ts';

export interface Entry extends MergeRequest {
  settle(outcome: MergeOutcome): void;
}

/** What a batch needs of its queue. */
export interface BatchContext {
  root: string;
  /** False for an entry that must go on waiting, because another has taken the head of the queue. */
  isDue(entry: Entry): boolean;
  /** Resolves once each member whose cancellation has been asked for has its signal fired. */
  awaitCancellations(members: Entry[]): Promise<void>;
  /** Told just before the branch moves. */
  onAdvance(members: Entry[]): void;
}

/** The entries of a batch, merged one after another onto the branch's tip. */
interface Chain {
  tip: string;
  head: string;
  tree: string;
  isFastForward: boolean;
  members: Entry[];
  /** Entries that conflict with a member, and so must wait until it has landed. */
  deferred: Entry[];
}

async function addTo(root: string, chain: Chain, entry: Entry): Promise<void> {
  const { commit, message, branch } = entry;
  // This also covers work that landed just before a crash, so that its step was not recorded.
  if (await isAncestor(root, commit, chain.tip)) return entry.settle(passed({ tip: chain.tip, how: 'already there' }));
  const merged = await (entry.rebase ? rebase(root, chain.head, commit) : merge(root, chain.head, commit, message));
  if ('commit' in merged) {
    Object.assign(chain, { head: merged.commit, tree: merged.tree, isFastForward: merged.isFastForward });
    chain.members.push(entry);
  } else if (chain.members.length > 0) chain.deferred.push(entry);
  else {
    const { tree, conflicts } = merged;
    const findings = conflicts.map((file) => ({ file, message: 'Resolve the conflict, keeping both changes.' }));
    const refusal = rejected('conflict', `It conflicts with ${branch} in ${conflicts.join(', ')}.`, findings);
    entry.settle({ ...refusal, onTip: { base: chain.tip, tree, conflicts } });
  }
}

function howOf({ isFastForward }: Chain, lead: Entry): Merged['how'] {
  if (isFastForward) return 'fast-forward';
  return lead.rebase ? 'checked rebase' : 'checked merge';
}

/** Proves the chain's head as one change from the tip. Returns why it may not land, or nothing. */
async function refusalOf(root: string, chain: Chain, lead: Entry, signal: AbortSignal): Promise<Setback | undefined> {
  const { tip, head, tree, members } = chain;
  if (lead.proved?.base === tip && lead.proved.tree === tree) return undefined;
  const approvals = members.flatMap((member) => member.approvals);
  const allowsNoChecks = members.every((member) => member.allowsNoChecks);
  const outcome = await lead.prove({ base: tip, candidate: head, approvals, allowsNoChecks }, signal);
  if (outcome.outcome !== 'passed') return { ...outcome, message: `Merged with ${lead.branch}: ${outcome.message}` };
  if (whyUnverified(outcome.value)) return undefined;
  const task = members.map(({ message }) => message.replace(/\n+/g, '; ')).join('\n');
  await writeReceipt(root, receiptOfMerge({ tree, base: tip, evidence: outcome.value }, lead.config, task));
  return undefined;
}

/**
 * Settles every entry that is due. All are for one branch. One proof covers the whole batch, and a batch that
 * fails it is halved until the entry at fault is alone.
 */
export async function mergeBatch(context: BatchContext, batch: Entry[]): Promise<void> {
  if (!batch[0]) return;
  const { root } = context;
  const { branch } = batch[0];
  const tip = await resolveCommit(root, `refs/heads/${branch}`);
  if (!tip) throw new EnvironmentError(`The branch ${branch} is gone, or has no commit.`);
  const chain: Chain = { tip, head: tip, tree: '', isFastForward: true, members: [], deferred: [] };
  for (const entry of batch) if (context.isDue(entry)) await addTo(root, chain, entry);
  const { members, head, tree } = chain;
  const [lead] = members;
  if (!lead) return;

  const anyCancelled = AbortSignal.any(members.map(({ signal }) => signal));
  const refusal = await refusalOf(root, chain, lead, anyCancelled).catch((error: unknown) => {
    if (!anyCancelled.aborted) throw error;
    return undefined;
  });
  await context.awaitCancellations(members);
  if (anyCancelled.aborted) await mergeBatch(context, members);
  else if (!refusal) {
    context.onAdvance(members);
    await (lead.advance?.(tip, head) ?? advance(root, branch, tip, head));
    const how = howOf(chain, lead);
    for (const member of members) member.settle(passed({ tip: head, how }));
  } else if (members.length === 1) lead.settle({ ...refusal, onTip: { base: tip, tree } });
  else {
    await mergeBatch(context, members.slice(0, members.length >> 1));
    await mergeBatch(context, members.slice(members.length >> 1));
  }
  await mergeBatch(context, chain.deferred);
}
