import { isAlive } from '../../base/process/owner.ts';
import { LOOP_LEASE } from '../../base/store/leases.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
import type { TaskState } from '../../core/schemas/task.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { pinnedGoal } from '../../services/board/planning.ts';
import type { Task } from '../../services/board/task.ts';

const SHOWN = 10;

export interface RunGroup {
  count: number;
  newest: RunResult[];
}

export interface Status extends Record<'running' | 'interrupted' | 'waiting' | 'failed', RunGroup> {
  tasks: Record<TaskState, number>;
  /** The first of the tasks that need a person. */
  blocked: Task[];
  loop: { running: boolean; goal: string | null };
}

export function isLoopRunning({ leases }: Project): boolean {
  const loop = leases.holder(LOOP_LEASE);
  return Boolean(loop && isAlive(loop.owner));
}

/** Reads only the newest of each kind, so that a long history does not slow it. */
export function statusOf(project: Project, shown: number = SHOWN): Status {
  const { runs, board, database } = project;
  const ended = (status: RunStatus): RunGroup => ({
    count: database.get<{ n: number }>('SELECT count(*) AS n FROM runs WHERE status = ?', status)?.n ?? 0,
    newest: runs.list({ status, limit: shown }),
  });
  // Only a look at each one's process tells a running run from an interrupted one.
  const unended = runs.list({ status: 'running' });
  const live = (status: RunStatus): RunGroup => {
    const all = unended.filter((run) => run.status === status);
    return { count: all.length, newest: all.slice(0, shown) };
  };
  return {
    running: live('running'),
    interrupted: live('interrupted'),
    waiting: ended('waiting'),
    failed: ended('failed'),
    tasks: board.counts(),
    blocked: board.inState('blocked', shown),
    loop: { running: isLoopRunning(project), goal: pinnedGoal(project) ?? null },
  };
}
