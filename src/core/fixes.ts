import type { FailureKind } from './outcome.ts';
import type { Action } from './schemas/facts.ts';
import type { Failure } from './schemas/run.ts';
import type { Phase } from './workflow.ts';

const PLANNING_ACTIONS: (Action | 'approval')[] = ['plan', 'pm', 'scout', 'architect', 'reflect'];

export function fixTitle(phase: string): string {
  return `Fix: ${phase} phase failed`;
}

/** What no builder can mend. */
export function needsPerson(kind: FailureKind): boolean {
  return kind === 'auth' || kind === 'denied';
}

/** Whether the next task would fail in the same way. */
export function isSharedCause({ kind }: Failure, baseIsRed = false): boolean {
  if (kind === 'check_failed') return baseIsRed;
  return kind === 'auth' || kind === 'environment' || kind === 'provider';
}

/** A planning phase builds nothing, so its fix is proved by running only that phase again. */
export function isPlanningPhase({ action }: Phase): boolean {
  return PLANNING_ACTIONS.includes(action);
}
