import type { Facts } from '../../core/facts.ts';
import type { FixSummary, Priority, PublicTask } from '../../core/schemas/task.ts';

/** The claimant of an active task whose run a person has resumed outside the loop. */
export const RESUMED = 'resume';

/** The claimant of an active task whose verified work waits to be merged on the forge. */
export const IN_REVIEW = 'review';

/** What a fix task has to mend. */
export interface Fix extends FixSummary {
  /** What a planning phase had been given, which it gets again to prove the fix. */
  input?: Pick<Facts, 'milestone' | 'report'>;
}

export interface Task extends PublicTask {
  fix: Fix | null;
}

export interface NewTask {
  title: string;
  body?: string;
  priority?: Priority;
  after?: string[];
}

export function isFinished({ state }: Task): boolean {
  return state === 'done' || state === 'closed';
}
