import type { RunResult } from '../../core/schemas/run.ts';
import type { Board } from '../../services/board/board.ts';
import type { Task } from '../../services/board/task.ts';
import type { LoopRunner } from './runner.ts';
import type { LoopContext } from './specs.ts';

export const CLAIMANT = 'loop';
/** How soon a free job notices a task that someone else added or reopened. */
const LOOK_AGAIN_MS = 1000;

/** The tasks of one cycle. A fix task is worked once a cycle, and not in the cycle that filed it. */
export class TaskQueue {
  readonly #board: Board;
  readonly #fixes: Set<string>;
  readonly #admitted: () => string[] | undefined;

  /** While `admitted` names tasks, only those and their fix tasks are worked. */
  constructor(board: Board, admitted: () => string[] | undefined) {
    this.#admitted = admitted;
    this.#board = board;
    this.#fixes = new Set(board.unfinishedFixes().map(({ id }) => id));
  }

  peek(): Task | undefined {
    const fixes = this.#board.unfinishedFixes();
    const holding = fixes.filter(({ fix }) => fix?.holdsBoard);
    const only = this.#admitted();
    const isDue = ({ id, state, fix }: Task): boolean =>
      state === 'open' && this.#fixes.has(id) && (only?.includes(fix?.origin ?? id) ?? true);
    const due = (holding.length > 0 ? holding : fixes).find(isDue);
    return due ?? (holding.length > 0 ? undefined : this.#board.nextReady(only));
  }

  take(): Task | undefined {
    const task = this.peek();
    if (!task) return undefined;
    this.#fixes.delete(task.id);
    return this.#board.claim(task.id, CLAIMANT) ? task : this.take();
  }
}

/** Works tasks as they become ready, until none is and none runs. After an error, those under way still finish. */
export async function workTasks(
  context: LoopContext,
  runner: LoopRunner,
  queue: TaskQueue,
  jobs: number,
  signal?: AbortSignal,
): Promise<RunResult[]> {
  const results: RunResult[] = [];
  const errors: unknown[] = [];
  let running = 0;
  let wake = (): void => {};
  const start = (task: Task): void => {
    running++;
    void runner
      .work(context, task)
      .then(
        (result) => result && results.push(result),
        (error: unknown) => errors.push(error),
      )
      .then(() => {
        running--;
        wake();
      });
  };
  const fill = (): void => {
    while (running < jobs && errors.length === 0 && !runner.pause && !signal?.aborted) {
      const task = queue.take();
      if (!task) return;
      start(task);
    }
  };

  for (;;) {
    try {
      fill();
    } catch (error) {
      errors.push(error);
    }
    if (running === 0) break;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      wake = resolve;
      timer = setTimeout(resolve, LOOK_AGAIN_MS);
    });
    clearTimeout(timer);
  }
  if (errors.length > 0) throw errors[0];
  return results;
}
