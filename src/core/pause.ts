import type { RunResult } from './schemas/run.ts';

/** A pause is stored as `blocked`, like an agent's question, but asks for no answer. */
export function isPaused({ status, failure }: RunResult): boolean {
  return status === 'waiting' && failure?.code === 'paused';
}
