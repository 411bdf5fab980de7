import type { Failure } from '../../core/ending.ts';
import type { Facts } from '../../core/facts.ts';

export const PRIORITIES = ['low', 'normal', 'high'] as const;

/** The claimant of an active task whose verified work waits to be merged on the forge. */
export const IN_REVIEW = 'review';

export type Priority = (typeof PRIORITIES)[number];
export type TaskState = 'open' | 'active' | 'blocked' | 'done' | 'closed';

/** What a fix task has to mend. */
export interface Fix extends Omit<Failure, 'message'> {
  /** The run that failed first. */
  run: string;
  /** The board task that it came from, which is done when the fix is. */
  origin?: string;
  /** What a planning phase had been given, which it gets again to prove the fix. */
  input?: Pick<Facts, 'milestone' | 'report'>;
  /** The cause lies outside any one task, so no other is started until it is mended. */
  holdsBoard?: true;
}

export interface Task {
  id: string;
  title: string;
  body: string;
  priority: Priority;
  state: TaskState;
  after: string[];
  occurrences: number;
  /** How often the loop has worked this fix task in vain. */
  attempts: number;
  /** Its unfinished run, if it has one. */
  run: string | null;
  fix: Fix | null;
}

export interface NewTask {
  title: string;
  body?: string;
  priority?: Priority;
  after?: string[];
}

export interface Comment {
  at: string;
  author: 'person' | 'hive';
  body: string;
}

export function isFinished({ state }: Task): boolean {
  return state === 'done' || state === 'closed';
}
