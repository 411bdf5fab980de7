import type { Finished } from '../run.ts';
import type { Refusal } from './protocol.ts';

export interface ConfinedRun extends Finished {
  /** It was killed at the cap. */
  outOfMemory: boolean;
  peakBytes: number;
  refused: Refusal[];
  /** The private temporary folder, which is gone by now. */
  temporary?: string;
}
