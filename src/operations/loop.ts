import { checkTaskText } from '../base/text/task.ts';
import { UsageError } from '../core/errors.ts';
import { driveLoop } from '../orchestration/loop/drive.ts';
import type { LoopOptions } from '../orchestration/loop/loop.ts';
import type { LoopSummary } from '../orchestration/loop/summary.ts';
import type { Project } from '../orchestration/project/project.ts';
import { pinnedGoal } from '../services/board/planning.ts';

/** Works through the board, and plans towards the pinned goal. */
export async function runLoop(project: Project, options: LoopOptions): Promise<LoopSummary> {
  const { goal, jobs = 1, cycles = 0 } = options;
  if (goal) checkTaskText(goal);
  if (!Number.isInteger(jobs) || jobs < 1) throw new UsageError('jobs must be a whole number from 1 up.');
  if (!(cycles >= 0)) throw new UsageError('cycles must be a number from 0 up.');
  if (options.planOnly && options.watch)
    throw new UsageError('--plan-only ends after the plan, so it cannot take --watch.');
  if (options.planOnly && !(goal ?? pinnedGoal(project)))
    throw new UsageError('--plan-only needs a goal: give one with --goal.');
  return driveLoop(project, options, async (config) => {
    if (!options.pr && !config.forge?.label) return undefined;
    return (await import('../orchestration/forges/link.ts')).ForgeLink.open(project, options);
  });
}
