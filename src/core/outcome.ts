import type { Finding } from './schemas/finding.ts';

/** The work was judged and goes back to whoever built it. */
export const REJECTION_KINDS = ['no_change', 'check_failed', 'tampering', 'unproven', 'rejected', 'conflict'] as const;

/** The phase itself broke. */
export const FAULT_KINDS = [
  'crash',
  'timeout',
  'provider',
  'empty',
  'bad_reply',
  'auth',
  'denied',
  'rate_limit',
  'no_worker',
  'diagnostic',
  'wrote_files',
  'environment',
  'blocked',
  'budget',
] as const;

export type RejectionKind = (typeof REJECTION_KINDS)[number];
export type FaultKind = (typeof FAULT_KINDS)[number];
export type FailureKind = RejectionKind | FaultKind;

/** Tells setbacks of one kind apart: `gaps` in the tests from other unproven work, and `paused` from a question. */
export const SETBACK_CODES = ['gaps', 'paused'] as const;
export type SetbackCode = (typeof SETBACK_CODES)[number];

export interface Passed<Value> {
  outcome: 'passed';
  value: Value;
}

export interface Rejected {
  outcome: 'rejected';
  kind: RejectionKind;
  /** One line for a person; the evidence is in the findings. */
  message: string;
  findings: Finding[];
  code?: SetbackCode;
  /** The files whose approval by the user would lift this refusal. */
  needsApproval?: string[];
  /** The checks also fail without the change, so the next task would meet the same failure. */
  baseIsRed?: boolean;
  /** Other work landed first, which is not the builder's fault and so costs no revision. */
  lostRace?: true;
  /** An examiner's tests failed for the first time. They may be mistaken, so this costs no revision. */
  disputable?: true;
  /** A review that rests only on siblings, or on findings that Hive could not reproduce. It goes back to the reviewer. */
  unreproduced?: true;
}

export interface Failed {
  outcome: 'failed';
  kind: FaultKind;
  message: string;
  code?: SetbackCode;
  /** How long the provider or the budget asks Hive to wait. */
  retryAfterMs?: number;
  /** The provider is having trouble that may pass, so a retry is worth a pause first. */
  transient?: true;
  /** A usage limit stopped the agent. After the wait, that agent goes on from the outcome's work. */
  resumable?: true;
  /** The agent could not sign in. Where it only stood in for another, that one's failure is the one to report. */
  signedOut?: true;
  /** What the next try is told, where that is more than `message`. */
  feedback?: string;
}

export type Outcome<Value> = Passed<Value> | Rejected | Failed;

export function passed<Value>(value: Value): Passed<Value> {
  return { outcome: 'passed', value };
}

export function rejected(kind: RejectionKind, message: string, findings: Finding[] = []): Rejected {
  return { outcome: 'rejected', kind, message, findings };
}

export function failed(kind: FaultKind, message: string, retryAfterMs?: number): Failed {
  return { outcome: 'failed', kind, message, ...(retryAfterMs === undefined ? {} : { retryAfterMs }) };
}

export function isRejectionKind(kind: FailureKind): kind is RejectionKind {
  return REJECTION_KINDS.some((known) => known === kind);
}

export function mapPassed<From, To>(outcome: Outcome<From>, convert: (value: From) => To): Outcome<To> {
  return outcome.outcome === 'passed' ? passed(convert(outcome.value)) : outcome;
}
