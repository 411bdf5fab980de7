import type { Facts } from './facts.ts';
import type { Finding } from './schemas/finding.ts';
import type { Failure } from './schemas/run.ts';

declare const seen: unique symbol;

/** Only the interpreter makes one, and only from passes that still hold. */
export interface Success {
  readonly [seen]: true;
  /** `checked` is for a given change that nobody reviewed, and `completed` for workflows without a change. */
  status: 'verified' | 'answered' | 'unchanged' | 'checked' | 'completed';
  facts: Facts;
}

/** A place where a run waits for an answer. */
export interface Gate {
  key: string;
  needs: 'approval' | 'resume';
  retryAfterMs?: number;
}

export type Ending =
  | Success
  | { status: 'unverified'; facts: Facts; reason: string }
  | { status: 'failed'; facts: Facts; failure: Failure; findings: Finding[]; baseIsRed?: boolean }
  | { status: 'waiting'; facts: Facts; failure: Failure; gates: Gate[] };

export function isSuccess(ending: Ending): ending is Success {
  return ending.status !== 'unverified' && ending.status !== 'failed' && ending.status !== 'waiting';
}
