import type { RunResult } from './schemas/run.ts';

export const PAUSED = 'Paused by the user.';

/** A pause is stored as `blocked`, like an agent's question, but asks for no answer. */
export function isPaused({ status, failure }: RunResult): boolean {
  return status === 'waiting' && failure?.message === PAUSED;
}
