import { UsageError } from '../core/errors.ts';
import type { Priority } from '../core/schemas/task.ts';
import type { Project } from '../orchestration/project/project.ts';
import { answerApproval, answerQuestion } from '../orchestration/runs/gates.ts';
import { closeTask, commentOn, releasedByClosing, reopenTask, withItsFixes } from '../services/board/actions.ts';
import { withNeed } from '../services/board/needs.ts';
import type { NewTask, Task } from '../services/board/task.ts';

export function createTask({ board, database }: Project, task: NewTask, state: 'open' | 'blocked' = 'open'): Task {
  return database.transaction(() => {
    const { id } = board.add(task);
    board.update(id, { state });
    return board.get(id);
  });
}

export function prioritiseTask({ board }: Project, id: string, priority: Priority): Task {
  board.update(board.get(id).id, { priority });
  return board.get(id);
}

/** Unfinished tasks, or all, each blocked one with what it needs. */
export function listTasks(project: Project, { all, limit }: { all?: boolean; limit?: number }): Task[] {
  return (all ? project.board.all() : project.board.unfinished(limit)).map((task) => withNeed(project, task));
}

export interface ClosedTask extends Task {
  /** The tasks that waited only for it, and that the loop will now work without it. */
  released: string[];
}

/** Finishes a task unworked. Returns once its runs have ended, whatever state they were in. */
export async function dropTask(project: Project, id: string): Promise<ClosedTask> {
  const { board, database } = project;
  const { runs, released, task } = database.transaction(() => ({
    runs: withItsFixes(board, board.get(id)).flatMap(({ run }) => run ?? []),
    released: releasedByClosing(project, id).map((other) => other.id),
    task: closeTask(project, id),
  }));
  for (const run of runs) {
    const { landed } = await (await import('./runs/cancel.ts')).cancelRun(project, run);
    if (landed)
      throw new UsageError(`${task.id} is closed, but run ${run} had just landed it at ${landed.slice(0, 8)}.`);
  }
  return { ...task, released };
}

/** Anything else that is said to an approval sends the work back with that text. */
const YES = /^(y|yes|ok|okay|approved?|lgtm|go ahead)[.!]*$/i;

/** Gives a blocked task what it needs, and leaves it ready for the loop. */
export function answerTask(project: Project, id: string, text: string): Task {
  const { board, database } = project;
  return database.transaction(() => {
    const asked = board.get(id);
    // A task that waits for its blocked fix is answered through that fix.
    const blocked = withItsFixes(board, asked).find(({ state }) => state === 'blocked');
    if (!blocked)
      throw new UsageError(`${asked.id} is ${asked.state}, and waits for no answer. You can comment on it.`);
    const { needs, run } = withNeed(project, blocked);
    if (run && (needs?.kind === 'approval' || needs?.kind === 'answer')) {
      board.comment(blocked.id, text, 'person');
      if (needs.kind === 'answer') answerQuestion(project, run, text);
      else
        answerApproval(
          project,
          run,
          YES.test(text.trim()) ? { decision: 'approve' } : { decision: 'reject', note: text },
        );
    } else commentOn(project, blocked.id, text);
    return reopenTask(project, blocked.id);
  });
}
