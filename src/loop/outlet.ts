import type { Task } from '../board/task.ts';
import type { Work } from '../core/facts.ts';
import type { Controls } from '../runs/context.ts';
import type { PullPlan } from '../runs/spec.ts';
import type { Setting } from './specs.ts';

export interface Start {
  work: Work;
  /** Set where the work becomes a pull request instead of landing. */
  pull?: PullPlan;
}

/** Where the loop's work goes, and so where each run starts. */
export interface Outlet {
  start(setting: Setting, controls: Controls, task?: Task): Promise<Start>;
  /** Why it is not as it should be. */
  problem?: string;
}
