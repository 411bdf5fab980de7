import type { Approval } from '../core/approvals.ts';
import type { Setback } from '../core/engine.ts';
import type { Passed } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import type { Config } from '../services/config/schema.ts';
import type { Policy } from '../services/proof/policy.ts';

/** A change that is to be proved without a reviewer. */
export interface Recheck {
  base: string;
  candidate: string;
  approvals: Approval[];
  /** Whether it passes in a project that has no check. */
  allowsNoChecks?: boolean;
  /** By default only the verdict is wanted, and old failures that run nothing of the change are excused. */
  policy?: Partial<Policy>;
}

/** A commit that is to be brought onto a branch. */
export interface MergeRequest {
  /** The loop's run that asks. After a conflict it keeps the head of the queue until it lands or ends. */
  run?: string;
  branch: string;
  commit: string;
  /** For the merge commit, if one is needed. */
  message: string;
  approvals: Approval[];
  /** What has been proved already. That tree needs no new proof while that base is the branch's tip. */
  proved?: { base: string; tree: string };
  allowsNoChecks?: boolean;
  /** Replays the commits on the tip instead of merging them. */
  rebase?: boolean;
  /** Replaces the usual move of the branch. Only for a request that is alone in its queue. */
  advance?(tip: string, head: string): Promise<void>;
  /** Proves the merged tree. The queue calls it on the first request of a batch. */
  prove(what: Recheck, signal: AbortSignal): Promise<Passed<Evidence> | Setback>;
  config: Config;
  signal: AbortSignal;
}

export interface Merged {
  tip: string;
  how: 'already there' | 'fast-forward' | 'checked merge' | 'checked rebase';
}

/** A refusal comes with the tree as it would be on the branch's tip, which has markers where there are conflicts. */
export type MergeOutcome = Passed<Merged> | (Setback & { onTip: { base: string; tree: string; conflicts?: string[] } });
