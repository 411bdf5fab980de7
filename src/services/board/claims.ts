// Tasks that someone other than the loop works.

import { UsageError } from '../../core/errors.ts';
import type { Board } from './board.ts';
import type { BoardStore } from './store.ts';
import { isFinished, type Task } from './task.ts';

const OUTSIDER = 'outsider';

export function awaitedBy(board: Board, task: Task): string[] {
  return task.after.filter((other) => !isFinished(board.get(other)));
}

export function requireNothingAwaited(board: Board, task: Task): void {
  const awaited = awaitedBy(board, task);
  if (awaited.length > 0) throw new UsageError(`${task.id} waits for ${awaited.join(', ')}.`);
}

export function claimTask({ board, database }: BoardStore, id: string): Task {
  return database.transaction(() => {
    const task = board.get(id);
    if (task.fix) throw new UsageError(`${task.id} is a fix task: only a pass of its phase completes it. Or close it.`);
    if (task.run) throw new UsageError(`${task.id} has an unfinished run, ${task.run}.`);
    requireNothingAwaited(board, task);
    if (!board.claim(task.id, OUTSIDER)) throw new UsageError(`${task.id} is ${task.state}.`);
    return board.get(id);
  });
}

function claimed(board: Board, id: string): Task {
  const task = board.get(id);
  if (board.isClaimedBy(task.id, OUTSIDER)) return task;
  throw new UsageError(
    task.state === 'active' ? `The loop is working ${task.id}.` : `${task.id} is ${task.state}, not claimed.`,
  );
}

export function releaseTask({ board, database }: BoardStore, id: string): Task {
  return database.transaction(() => {
    board.update(claimed(board, id).id, { state: 'open' });
    return board.get(id);
  });
}

export function completeTask({ board, database }: BoardStore, id: string, note?: string): Task {
  return database.transaction(() => {
    requireNothingAwaited(board, board.get(id));
    const task = claimed(board, id);
    if (note !== undefined) board.comment(task.id, note, 'person');
    board.comment(task.id, 'Reported as done by whoever claimed it. Hive has not checked the work.', 'hive');
    board.update(task.id, { state: 'done' });
    return board.get(id);
  });
}
