import { clip, firstLine } from '../../base/text/clip.ts';
import { describeFinding } from '../../base/text/findings.ts';
import type { Review } from '../../core/schemas/facts.ts';
import type { Board } from './board.ts';
import type { Task } from './task.ts';

const PREFIX = 'Suggested: ';
const MAX_SUGGESTIONS = 3;

export function isSuggestion({ title, attempts, run }: Task): boolean {
  return title.startsWith(PREFIX) && attempts === 0 && run === null;
}

/** Files the faults that a critic saw beside the task. They wait for a person, or each task could breed the next. */
export function suggestTasks(board: Board, run: string, reviews: Review[], hide: (text: string) => string): void {
  const siblings = reviews.flatMap(({ findings }) => findings).filter(({ kind }) => kind === 'sibling');
  for (const finding of siblings.slice(0, MAX_SUGGESTIONS)) {
    const title = `${PREFIX}${firstLine(hide(finding.message), 100)}`;
    if (board.page({ state: 'all', title, limit: 1 }).length > 0) continue;
    const { id } = board.add({ title, body: clip(hide(describeFinding(finding)), 8000), priority: 'low' });
    board.update(id, { state: 'blocked' });
    board.comment(
      id,
      `The critic of run ${run} saw this fault beside its task. Reopen this to have it mended, or close it.`,
      'hive',
    );
  }
}
