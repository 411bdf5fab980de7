// What a person can do to a task.

import { UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Comment } from '../../core/schemas/task.ts';
import type { BoardStore } from './store.ts';
import { isFinished, type Task } from './task.ts';

export function describeTask(
  { board, runs }: BoardStore,
  id: string,
): Task & { comments: Comment[]; runs: RunResult[] } {
  const task = board.get(id);
  return { ...task, comments: board.comments(task.id), runs: runs.list({ task: task.id }) };
}

/** The comment also reaches the agents of the task's unfinished run. */
export function commentOn({ board, database, history }: BoardStore, id: string, text: string): Task {
  return database.transaction(() => {
    const task = board.get(id);
    board.comment(task.id, text, 'person');
    if (task.run) history.record(task.run, { type: 'note', text });
    return task;
  });
}

export function closeTask({ board, database, runs }: BoardStore, id: string): Task {
  return database.transaction(() => {
    const task = board.get(id);
    if (task.state === 'done') throw new UsageError(`${task.id} is done already.`);
    // Its fix task would do the very work that is being dropped.
    for (const dropped of [task, ...board.unfinishedFixes().filter(({ fix }) => fix?.origin === task.id)]) {
      if (dropped.run) runs.requestCancel(dropped.run);
      board.update(dropped.id, { state: 'closed', run: null });
    }
    return board.get(id);
  });
}

export function reopenTask({ board, database }: BoardStore, id: string): Task {
  return database.transaction(() => {
    const task = board.get(id);
    if (task.state === 'active') throw new UsageError(`${task.id} is being worked.`);
    const dependent = isFinished(task) && board.startedDependent(task.id);
    if (dependent) {
      throw new UsageError(`${dependent.id} waits for ${task.id} and is ${dependent.state}. Add a new task instead.`);
    }
    board.update(task.id, { state: 'open', attempts: 0 });
    return board.get(id);
  });
}
