import type { Failure } from './ending.ts';
import type { Action } from './facts.ts';
import type { FailureKind } from './outcome.ts';
import type { Phase } from './workflow.ts';

const THINKING: (Action | 'approval')[] = ['plan', 'pm', 'scout', 'architect', 'reflect'];

export function fixTitle(phase: string): string {
  return `Fix: ${phase} phase failed`;
}

/** What no builder can mend. */
export function needsPerson(kind: FailureKind): boolean {
  return kind === 'auth' || kind === 'denied';
}

/** Whether the next task would fail in the same way. */
export function isSharedCause({ phase, kind }: Failure, baseIsRed: boolean): boolean {
  if (kind === 'check_failed') return phase === 'tester' && baseIsRed;
  return kind === 'auth' || kind === 'environment' || kind === 'provider';
}

/** Such a phase is no part of building, so a fix is proved by running it again alone. */
export function onlyThinks({ action }: Phase): boolean {
  return THINKING.includes(action);
}
