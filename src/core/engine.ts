import type { Success } from './ending.ts';
import type { Facts } from './facts.ts';
import type { Failed, Passed, Rejected } from './outcome.ts';
import type { Action, Inspection, Plan, Probing, Values, Work } from './schemas/facts.ts';
import type { Finding } from './schemas/finding.ts';
import type { Phase } from './workflow.ts';

export interface StepRequest {
  /** Names the step within its run. The same key always stands for the same request. */
  key: string;
  phase: Phase & { action: Action };
  agent: string | null;
  /** The agents that would take over from this one. */
  fallbacks: string[];
  /** Names the checkout. Steps that may run at the same time have different seats. */
  seat: string;
  facts: Facts;
  /** Why this agent's previous try did not count. */
  previousFault?: string;
  /** For a reviewer that is asked again: its findings that Hive could not reproduce. */
  unreproduced?: Finding[];
  /** For a reviewer that has run probes in this review. */
  probing?: Probing;
  /** What the user has told the run. The engine adds it when the step starts. */
  notes?: string[];
  /** Only given to `land`. */
  success?: Success;
}

/** A step that does not pass may still leave work worth keeping. */
export type Setback = (Rejected | Failed) & {
  work?: Work;
  /** What the reviewers that sent the work back had seen of it. */
  inspections?: Inspection[];
  /** The agent was not called, since it is known to be out of order and another can take over. */
  passedOver?: true;
  /** The user ended the step, so it says nothing about the agent or the work. */
  interrupted?: true;
  /** After this interruption the run goes on at once, instead of waiting. */
  resume?: true;
};

/** How many of the user's notes a step was given, and how many there were when it ended. Absent while there is none. */
export interface NoteCount {
  read: number;
  total: number;
}

export type StepOutcome<A extends Action = Action> = (Passed<Values[A]> | Setback) & { notes?: NoteCount };

export interface Answer {
  decision: 'continue' | 'approve' | 'reject';
  note?: string;
  /** With an approval: the person's own plan, which replaces the planner's. */
  plan?: Plan;
  notes?: NoteCount;
}

/** Does each step and each sleep once for its key. Asked again, it returns what it recorded. */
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
