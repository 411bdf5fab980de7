import type { Success } from './ending.ts';
import type { Action, Facts, Values, Work } from './facts.ts';
import type { Failed, Passed, Rejected } from './outcome.ts';
import type { Phase } from './workflow.ts';

export interface StepRequest {
  /** Names the step within its run. The same key always stands for the same request. */
  key: string;
  phase: Phase & { action: Action };
  agent: string | null;
  /** The agents that would take over from this one. */
  fallbacks: string[];
  /** Steps that may run at the same time have different seats, and so different checkouts. */
  seat: string;
  facts: Facts;
  /** Why this agent's previous try did not count. */
  previousFault?: string;
  /** Only given to `land`. */
  success?: Success;
}

/** A step that does not pass may still leave work worth keeping. */
export type Setback = (Rejected | Failed) & {
  work?: Work;
  /** The agent was not called, since it is known to be out of order and another can take over. */
  passedOver?: true;
};

export type StepOutcome<A extends Action = Action> = Passed<Values[A]> | Setback;

export interface Answer {
  decision: 'continue' | 'approve' | 'reject';
  note?: string;
}

/** Does each keyed thing once, and after that returns what it recorded. */
export interface Engine {
  step(request: StepRequest): Promise<StepOutcome>;
  sleep(key: string, ms: number): Promise<void>;
  /** What a person said at a gate, or null if nobody has. */
  answer(gate: string): Promise<Answer | null>;
  /** Stops the other entrants as soon as one wins, and returns it alone; if none wins, returns them all. */
  race<Result>(
    entrants: Record<string, (engine: Engine) => Promise<Result>>,
    wins: (result: Result) => boolean,
  ): Promise<Result[]>;
}

export function workIn(outcome: StepOutcome): Work | undefined {
  if (outcome.outcome !== 'passed') return outcome.work;
  return 'work' in outcome.value ? outcome.value.work : undefined;
}
