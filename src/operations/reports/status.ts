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

export interface Status extends Record<'running' | 'interrupted' | 'waiting', RunGroup> {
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
  // Only a look at each one's process tells a running run from an interrupted one.
  const unended = runs.list({ status: 'running' });
  const live = (status: RunStatus): RunGroup => {
    const all = unended.filter((run) => run.status === status);
    return { count: all.length, newest: all.slice(0, shown) };
  };
  return {
    running: live('running'),
    interrupted: live('interrupted'),
    waiting: {
      count: database.get<{ n: number }>("SELECT count(*) AS n FROM runs WHERE status = 'waiting'")?.n ?? 0,
      newest: runs.list({ status: 'waiting', limit: shown }),
    },
    tasks: board.counts(),
    blocked: board.inState('blocked', shown),
    loop: { running: isLoopRunning(project), goal: pinnedGoal(project) ?? null },
  };
}

/** A failure is over once its task or fix task is finished, or the same check has been run again. */
export function openFailures({ runs, database }: Project): RunGroup {
  const rows = database.all<{ id: string }>(`
    SELECT id FROM runs AS failed WHERE status = 'failed'
      AND NOT EXISTS (
        SELECT 1 FROM tasks WHERE id IN (failed.task, failed.result ->> 'fixTask') AND state IN ('done', 'closed'))
      AND NOT (result ->> 'workflow' = 'check' AND EXISTS (
        SELECT 1 FROM runs WHERE seq > failed.seq AND status IN ('checked', 'verified', 'failed')
          AND result ->> 'title' = failed.result ->> 'title'))
    ORDER BY seq DESC`);
  return { count: rows.length, newest: rows.slice(0, SHOWN).map(({ id }) => runs.find(id)) };
}
