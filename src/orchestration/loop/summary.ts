import { clip } from '../../base/text/clip.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import type { Project } from '../project/project.ts';

/** What a loop leaves behind. */
export interface LoopSummary {
  /** `failed` while a failure is unresolved, `waiting` while only a person or a quota is missing. */
  status: 'done' | 'failed' | 'waiting' | 'cancelled';
  into: string;
  cycles: number;
  landed: { task: string | null; title: string; run: string; commit: string | null }[];
  unresolved: { task: string; title: string; state: string; why: string }[];
  /** What holds the loop up, other than tasks. */
  obstacles: string[];
  spendByPhase: (Spend & { name: string })[];
}

export type Tally = Pick<LoopSummary, 'into' | 'cycles' | 'landed' | 'obstacles'> & {
  since: number;
  stopped: boolean;
  forgeFailed: boolean;
};

export function summariseLoop(
  { board, history }: Project,
  { since, stopped, forgeFailed, ...tally }: Tally,
): LoopSummary {
  const fixes = board.unfinishedFixes();
  const unresolved = [...fixes, ...board.inState('blocked').filter(({ fix }) => !fix)].map(
    ({ id, title, state, body }) => {
      const why = board.comments(id).findLast(({ author }) => author === 'hive')?.body ?? body;
      return { task: id, title, state, why: clip(why.split('\n\n').slice(0, 2).join(' '), 600) };
    },
  );
  const waits = unresolved.length > 0 || tally.obstacles.length > 0;
  const status =
    (stopped && 'cancelled') || ((fixes.length > 0 || forgeFailed) && 'failed') || (waits && 'waiting') || 'done';
  return { status, ...tally, unresolved, spendByPhase: history.spendBy('phase', since) };
}
