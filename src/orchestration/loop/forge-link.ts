import type { LandingTarget } from './landing-target.ts';
import type { News } from './notify.ts';
import type { LoopSummary } from './summary.ts';

/** What the loop needs of a forge. */
export interface LoopForge {
  /** With `--pr`: where work goes. While `admitted` names tasks, only those are worked. */
  pulls: (LandingTarget & { admitted(): string[] | undefined }) | undefined;
  /** With `--pr`: the branch that the pull requests are for. */
  base: string | undefined;
  /** Why the last exchange with the forge failed. */
  problem: string | undefined;
  /** Whether it is time for the next `sync`. */
  readonly isDue: boolean;
  /** One sentence for each open pull request. */
  readonly awaited: string[];
  sync(tell: (news: News & { landed?: LoopSummary['landed'][number] }) => Promise<void>): Promise<void>;
}
