import type { Work } from '../../core/schemas/facts.ts';
import type { Task } from '../../services/board/task.ts';
import type { PullPlan } from '../../services/config/run-spec.ts';
import type { Controls } from '../engines/run-context.ts';
import type { LoopContext } from './specs.ts';

export interface Start {
  work: Work;
  /** Set where the work becomes a pull request instead of landing. */
  pull?: PullPlan;
}

/** Where the loop's work goes, and so where each run starts. */
export interface LandingTarget {
  start(context: LoopContext, controls: Controls, task?: Task): Promise<Start>;
  /** A trouble with the target that the user should hear of, such as commits that could not be merged in. */
  problem?: string;
}
