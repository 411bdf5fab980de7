// What a person can do to a task.

import { checkTaskText } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Comment, TaskState } from '../../core/schemas/task.ts';
import type { Board } from './board.ts';
import { withNeed } from './needs.ts';
import type { BoardStore } from './store.ts';
import type { NewTask } from './task.ts';
import { isFinished, type Task } from './task.ts';

export function describeTask(store: BoardStore, id: string): Task & { comments: Comment[]; runs: RunResult[] } {
  const { board, runs } = store;
  const task = withNeed(store, board.get(id));
  return { ...task, comments: board.comments(task.id), runs: runs.list({ task: task.id }) };
}

/** A task and the unfinished fix tasks that do its work in its place. */
export function withItsFixes(board: Board, task: Task): Task[] {
  return [task, ...board.unfinishedFixes().filter(({ fix }) => fix?.origin === task.id)];
}

function tellRunsOf({ board, history }: BoardStore, task: Task, text: string): void {
  for (const { run } of withItsFixes(board, task)) if (run) history.record(run, { type: 'note', text });
}

/** The comment also reaches the agents of the task's unfinished run, and of its fix task's. */
export function commentOn(store: BoardStore, id: string, text: string): Task {
  const { board, database } = store;
  return database.transaction(() => {
    const task = board.get(id);
    board.comment(task.id, text, 'person');
    tellRunsOf(store, task, text);
    return withNeed(store, task);
  });
}

function changeDependencies(board: Board, task: Task, after: string[]): void {
  if (task.fix && after.length > 0) throw new UsageError(`${task.id} is a fix task, which waits for nothing.`);
  const wanted = after.map((other) => board.get(other));
  const added = wanted.find((other) => !task.after.includes(other.id) && !isFinished(other));
  if (added && task.state === 'active')
    throw new UsageError(`${task.id} is being worked, so it cannot wait for ${added.id}.`);
  // The task and its fix would otherwise both do the work.
  const ownFixes = withItsFixes(board, task).slice(1);
  board.setDependencies(
    task.id,
    [...wanted, ...ownFixes].map((other) => other.id),
  );
}

/** `after` replaces what the task waits for. A run that is under way is told the new text. */
export function editTask(store: BoardStore, id: string, changes: Partial<NewTask>): Task {
  const { board, database } = store;
  return database.transaction(() => {
    const task = board.get(id);
    if (isFinished(task)) throw new UsageError(`${task.id} is ${task.state}. Reopen it first.`);
    const { title = task.title, body = task.body, priority = task.priority, after } = changes;
    if (!title.trim()) throw new UsageError('A task needs a title.');
    checkTaskText(`${title}${body}`);
    if (after) changeDependencies(board, task, after);
    board.update(task.id, { title: title.trim(), body, priority });
    if (title.trim() !== task.title || body !== task.body) {
      tellRunsOf(store, task, `The task now reads:\n\n${title}\n\n${body}`.trim());
    }
    return withNeed(store, board.get(id));
  });
}

/** The tasks that would have nothing left to wait for if this one were closed. */
export function releasedByClosing({ board }: BoardStore, id: string): Task[] {
  const task = board.get(id);
  if (isFinished(task)) return [];
  const closed = withItsFixes(board, task).map((one) => one.id);
  const isOver = (other: string): boolean => closed.includes(other) || isFinished(board.get(other));
  const dependents = new Map(closed.flatMap((one) => board.dependents(one)).map((one) => [one.id, one]));
  return [...dependents.values()].filter((one) => !closed.includes(one.id) && one.after.every(isOver));
}

/** Only asks the task's runs to stop. None of them can be resumed, and none that is running lands. */
export function closeTask({ board, database, runs }: BoardStore, id: string): Task {
  return database.transaction(() => {
    const task = board.get(id);
    if (task.state === 'done') throw new UsageError(`${task.id} is done already.`);
    // Its fix task would do the very work that is being dropped.
    for (const dropped of withItsFixes(board, task)) {
      if (dropped.run) runs.requestCancel(dropped.run);
      board.update(dropped.id, { state: 'closed', run: null });
    }
    return board.get(id);
  });
}

/** `seen` is the state in which the user saw the task. */
export function reopenTask({ board, database }: BoardStore, id: string, seen?: TaskState): Task {
  return database.transaction(() => {
    const task = board.get(id);
    if (task.state === 'active')
      throw new UsageError(`${task.id} is being worked. Wait for its run, or close the task.`);
    if (seen && seen !== task.state) throw new UsageError(`${task.id} is ${task.state} now, and no longer ${seen}.`);
    const origin = task.fix?.origin ? board.get(task.fix.origin) : undefined;
    if (origin?.state === 'closed')
      throw new UsageError(
        `${task.id} would do the work of ${origin.id}, which is closed. Reopen ${origin.id} if you want it.`,
      );
    const dependent = isFinished(task) && board.startedDependent(task.id);
    if (dependent) {
      throw new UsageError(`${dependent.id} waits for ${task.id} and is ${dependent.state}. Add a new task instead.`);
    }
    board.update(task.id, { state: 'open', attempts: 0 });
    return board.get(id);
  });
}
