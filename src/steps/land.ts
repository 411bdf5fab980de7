import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { BusyBranchError } from '../core/errors.ts';
import { failed, passed } from '../core/outcome.ts';
import { commitDraft } from '../services/workspace/repository.ts';
import { recheckWithApp } from './app.ts';
import type { MergeRequest } from './merge-request.ts';
import { Step } from './step.ts';

/** How soon the loop looks again at a branch that the user is rebasing, merging or bisecting. */
const BUSY_BRANCH_WAIT_MS = 60_000;

/** Brings verified work onto the loop's branch. Work that is refused goes back with the branch's tip as its base. */
export async function land(step: Step, { key, success }: StepRequest): Promise<StepOutcome<'land'>> {
  const { context, signal } = step;
  const { repository, spec, config, mergeQueue } = context;
  if (success?.status !== 'verified' || !spec.loop) throw new Error('Only verified work of the loop can land');
  const { work, evidence } = success.facts;
  step.activity(`landing on ${spec.loop.into}`);
  const request: MergeRequest = {
    run: spec.id,
    branch: spec.loop.into,
    commit: work.commit,
    message: `Merge "${spec.subject ?? spec.title}"\n\nHive-Run: ${spec.id}`,
    approvals: evidence?.testChanges ?? [],
    proved: work,
    prove(what, stop) {
      // A step of its own, so that a diagnostic from a batch is not blamed on its first member.
      return recheckWithApp(new Step(context, key, 'land', stop), what);
    },
    config,
    signal,
  };
  const outcome = await mergeQueue.merge(request).catch((error: unknown) => {
    if (error instanceof BusyBranchError) return failed('blocked', error.message, BUSY_BRANCH_WAIT_MS);
    throw error;
  });
  if (outcome.outcome === 'passed') return passed({ landed: outcome.value.tip });
  if (outcome.outcome === 'failed') return failed(outcome.kind, outcome.message, outcome.retryAfterMs);
  const { onTip, ...refusal } = outcome;
  const commit = await commitDraft(repository.root, onTip.tree, onTip.base, spec.title);
  const lostRace = refusal.kind === 'conflict' || undefined;
  return { ...refusal, lostRace, work: { ...work, conflicts: undefined, ...onTip, commit, offer: 'draft' } };
}
