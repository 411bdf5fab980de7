// What the workflow exchanges with the owner and the workers. Open workflows hold these shapes in their histories.
import type { Ending } from '../../../core/ending.ts';
import type { Answer, StepOutcome, StepRequest } from '../../../core/engine.ts';
import type { StepName } from '../../../core/events.ts';
import type { Facts } from '../../../core/facts.ts';
import type { Rules } from '../../../core/interpreter.ts';
import type { Action } from '../../../core/schemas/facts.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import type { Workflow } from '../../../core/workflow.ts';

export const WORKFLOW_TYPE = 'hiveRun';
export const WORKFLOW_BUNDLE = 'temporal-workflow.js';
export const ATTACH_SIGNAL = 'attach';
export const ANSWER_SIGNAL = 'answer';
export const UNCLAIMED_SIGNAL = 'unclaimed';

/** One process's spell as the owner of one run. */
export interface Attachment {
  id: string;
  queue: string;
  /** It has cancelled the workflow, and only waits for its steps to end. */
  isStopping?: boolean;
}

/** What the run has settled before this execution of its workflow. */
export interface Past {
  outcomes: Record<string, StepOutcome>;
  answers: Record<string, Answer>;
  slept: string[];
  winner?: string;
}

export interface RunInput {
  workflow: Workflow;
  given: Facts;
  rules: Rules;
  past: Past;
  owner?: Attachment;
}

/** One handing of a step to a worker. Each has a ref of its own, so a late worker cannot touch its successor's. */
export interface Delivery extends StepName {
  id: string;
  action: Action;
  /** How many bytes the step's log had before. */
  logStart: number;
}

export interface Order {
  delivery: Delivery;
  queue: string;
  heartbeatMs: number;
  /** The rest of what the worker needs, which the workflow only passes on. */
  brief: unknown;
}

interface Trouble {
  trouble: string;
  usage?: Usage;
  /** The step is done and paid for, but its report cannot be sent. Another worker would only pay again. */
  isFinal?: boolean;
}

/** What a worker answers: the commit of its report, why it has none, or that it was full. */
export type Reply = { report: string } | Trouble | { busy: true };

export type DeliveryEnd = Exclude<Reply, { busy: true }> | { silent: true; lastPulse?: unknown } | { unclaimed: true };

/** After a delivery that did not finish its step: hand it out again, give up, or stop since the run is cancelled. */
export type Otherwise = 'again' | 'fail' | 'stop';

export type Begun = { outcome: StepOutcome } | { order: Order };

/** The steps that only a run's owner can take, since it alone has the store. */
export interface Desk {
  begin(request: StepRequest): Promise<Begun>;
  finish(delivery: Delivery, end: DeliveryEnd, otherwise: Otherwise): Promise<StepOutcome | null>;
  /** Returns how much of the wait is left. */
  wait(key: string, ms: number): Promise<number>;
  won(lane: string): Promise<void>;
  pause(ending: Ending): Promise<void>;
}

export interface WorkerActivities {
  perform(delivery: Delivery, request: StepRequest, brief: unknown): Promise<Reply>;
}

/** Lets the owner tell from a pending activity which step it is. */
export function activityIdOf({ id, key }: Delivery): string {
  return `${id} ${key}`;
}

export function keyInActivityId(activityId: string): string {
  return activityId.slice(activityId.indexOf(' ') + 1);
}
