import type { Success } from '../core/ending.ts';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import { EnvironmentError } from '../core/errors.ts';
import { passed, rejected } from '../core/outcome.ts';
import { receiptOfMerge } from '../services/receipts/receipt.ts';
import { writeReceipt } from '../services/receipts/storage.ts';
import { advance, merge } from '../services/workspace/merge.ts';
import { commitDraft, isAncestor, resolveCommit } from '../services/workspace/repository.ts';
import { recheck } from './recheck.ts';
import { Step } from './step.ts';

export const LANDING_LEASE = 'landing';

interface Entry {
  step: Step;
  key: string;
  success: Success;
  into: string;
  settle(outcome: StepOutcome<'land'>): void;
}

/** The entries of a batch merged one after another onto the tip. */
interface Chain {
  tip: string;
  head: string;
  tree: string;
  members: Entry[];
  /** Those that conflict with a member, and so must wait until it has landed. */
  deferred: Entry[];
}

/** Work that has come in while a merge is being checked, by repository and branch. */
const waiting = new Map<string, Entry[]>();

/** Sends the work back as it would be on the tip, which becomes its base. */
async function sendBack(
  entry: Entry,
  setback: Setback,
  tip: string,
  tree: string,
  conflicts?: string[],
): Promise<void> {
  const { project, spec } = entry.step.context;
  if (setback.outcome === 'failed') return entry.settle(setback);
  const commit = await commitDraft(project.root, tree, tip, spec.title);
  entry.settle({
    ...setback,
    work: { ...entry.success.facts.work, base: tip, commit, tree, offer: 'draft', conflicts },
  });
}

async function addTo(chain: Chain, entry: Entry): Promise<void> {
  const { project, spec } = entry.step.context;
  const { commit } = entry.success.facts.work;
  // After a crash, the work may have landed without the step being recorded.
  if (await isAncestor(project.root, commit, chain.tip)) return entry.settle(passed({ landed: chain.tip }));
  const merged = await merge(
    project.root,
    chain.head,
    commit,
    `Merge "${spec.subject ?? spec.title}"\n\nHive-Run: ${spec.id}`,
  );
  if ('commit' in merged) {
    Object.assign(chain, { head: merged.commit, tree: merged.tree });
    chain.members.push(entry);
  } else if (chain.members.length > 0) chain.deferred.push(entry);
  else {
    const findings = merged.conflicts.map((file) => ({ file, message: 'Resolve the conflict, keeping both changes.' }));
    const setback = rejected('conflict', `The change conflicts with what landed on ${entry.into} meanwhile.`, findings);
    await sendBack(entry, setback, chain.tip, merged.tree, merged.conflicts);
  }
}

/** Nothing if the chain's head may land. A tree that the tester has already passed is not checked twice. */
async function objectionTo({ tip, head, tree, members }: Chain, lead: Entry): Promise<Setback | undefined> {
  const { context, signal } = lead.step;
  if (tree === lead.success.facts.work.tree) return undefined;
  const approved = members.flatMap(({ success }) => success.facts.evidence?.testChanges.map(({ file }) => file) ?? []);
  // A step of its own, so that a diagnostic from a batch is not blamed on its first member.
  const step = new Step(context, lead.key, 'land', signal);
  const outcome = await recheck(step, { base: tip, candidate: head, approved }).finally(() => step.close());
  if (outcome.outcome !== 'passed') return { ...outcome, message: `Merged with ${lead.into}: ${outcome.message}` };
  const task = `Merge the runs ${members.map((member) => member.step.context.spec.id).join(', ')} into ${lead.into}`;
  await writeReceipt(
    context.project.root,
    receiptOfMerge({ tree, base: tip, evidence: outcome.value }, context.spec.config, task),
  );
  return undefined;
}

/** One check for the whole batch; a red batch is halved until the culprit is alone. */
async function landBatch(batch: Entry[]): Promise<void> {
  if (!batch[0]) return;
  const { into } = batch[0];
  const { root } = batch[0].step.context.project;
  const tip = await resolveCommit(root, `refs/heads/${into}`);
  if (!tip) throw new EnvironmentError(`The branch ${into} is gone.`);
  const chain: Chain = { tip, head: tip, tree: '', members: [], deferred: [] };
  for (const entry of batch.filter(({ step }) => !step.signal.aborted)) await addTo(chain, entry);

  const { members, head } = chain;
  const [lead] = members;
  if (!lead) return;
  const objection = await objectionTo(chain, lead).catch((error: unknown) => {
    if (!lead.step.signal.aborted) throw error;
    return undefined;
  });
  if (members.some(({ step }) => step.signal.aborted)) await landBatch(members);
  else if (!objection) {
    await advance(root, into, tip, head);
    for (const member of members) member.settle(passed({ landed: head }));
  } else if (members.length === 1) await sendBack(lead, objection, tip, chain.tree);
  else {
    await landBatch(members.slice(0, members.length >> 1));
    await landBatch(members.slice(members.length >> 1));
  }
  await landBatch(chain.deferred);
}

/** The merge queue. Whoever gets the lease lands all that waits, its own entry included. */
export async function land(step: Step, { key, success }: StepRequest): Promise<StepOutcome<'land'>> {
  const { project, spec } = step.context;
  if (success?.status !== 'verified' || !spec.loop) throw new Error('Only verified work of the loop can land');
  const settled = new AbortController();
  let outcome: StepOutcome<'land'> | undefined;
  function settle(result: StepOutcome<'land'>): void {
    outcome = result;
    settled.abort();
  }
  const entry: Entry = { step, key, success, into: spec.loop.into, settle };
  const name = `${project.gitFolder} ${entry.into}`;
  const queue = waiting.get(name) ?? [];
  waiting.set(name, queue);
  queue.push(entry);
  step.activity(`landing on ${entry.into}`);
  // If the batch that held this entry broke, the entry is tried alone, and so meets and reports the error itself.
  const landMine = (): Promise<void> => landBatch(queue.includes(entry) ? queue.splice(0) : [entry]);
  await project.leases.exclusively(LANDING_LEASE, landMine, settled.signal).catch((error: unknown) => {
    if (!outcome) throw error;
  });
  if (!outcome) throw step.signal.reason;
  return outcome;
}
