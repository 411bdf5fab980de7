import { ranked } from '../../core/attention.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import { latestNewsOf, withNeed } from '../../services/board/needs.ts';
import { isSuggestion } from '../../services/board/suggestions.ts';
import type { Project } from '../project/project.ts';

/** What a loop leaves behind. */
export interface LoopSummary {
  /** `failed` while a failure is unresolved, `waiting` while only a person or a quota is missing. */
  status: 'done' | 'failed' | 'waiting' | 'cancelled';
  into: string;
  cycles: number;
  landed: { task: string | null; title: string; run: string; commit: string | null }[];
  /** Of all that landed, the weightiest first. */
  attention: Attention[];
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

export function summariseLoop(project: Project, { since, stopped, forgeFailed, ...tally }: Tally): LoopSummary {
  const { board, history } = project;
  const fixes = board.unfinishedFixes();
  const unresolved = [...fixes, ...board.inState('blocked').filter(({ fix }) => !fix)].map((task) => {
    const { id, title, state, needs } = withNeed(project, task);
    const why = needs?.text ?? latestNewsOf(board, task);
    const holds = task.fix?.holdsBoard ? '\nThe loop starts no other task until this one is done or closed.' : '';
    return { task: id, title, state, why: why + holds };
  });
  const waits = unresolved.some(({ task }) => !isSuggestion(board.get(task))) || tally.obstacles.length > 0;
  const status =
    (stopped && 'cancelled') || ((fixes.length > 0 || forgeFailed) && 'failed') || (waits && 'waiting') || 'done';
  const attention = ranked(tally.landed.flatMap(({ run }) => project.runs.find(run).attention ?? []));
  return { status, ...tally, attention, unresolved, spendByPhase: history.spendBy('phase', since) };
}
