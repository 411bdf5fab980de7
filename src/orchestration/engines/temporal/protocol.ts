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
/** Takes a step back from the workers, because none can take it or the user has interrupted it. */
export const WITHDRAW_SIGNAL = 'unclaimed';

/** The process that owns a run now, and the task queue on which it takes the workflow's calls. */
export interface Owner {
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
  owner?: Owner;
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
  /** A `StepInput`, which the workflow only passes on. */
  brief: unknown;
}

interface WorkerError {
  trouble: string;
  usage?: Usage;
  /** The step is done and paid for, but its report cannot be sent. Another worker would only pay again. */
  isFinal?: boolean;
}

/** What a worker answers: the commit of its report, why it has none, or that it was full. */
export type Reply = { report: string } | WorkerError | { busy: true };

/** Without a reply, the worker fell silent (`lastPulse` is its last heartbeat), or the step was withdrawn. */
export type DeliveryEnd = Exclude<Reply, { busy: true }> | { silent: true; lastPulse?: unknown } | { unclaimed: true };

/** After a delivery that did not finish its step: hand it out again, give up, or stop since the run is cancelled. */
export type IfUnfinished = 'again' | 'fail' | 'stop';

export type Begun = { outcome: StepOutcome } | { order: Order };

/** The activities that only a run's owner can do, since it alone has the store. */
export interface OwnerActivities {
  /** Records a step's start. Returns an order for a worker, or the outcome if no worker is needed. */
  begin(request: StepRequest): Promise<Begun>;
  /** Records how a delivery ended. Returns null if the step has no outcome yet. */
  finish(delivery: Delivery, end: DeliveryEnd, ifUnfinished: IfUnfinished): Promise<StepOutcome | null>;
  /** Returns how much of the wait is left. */
  wait(key: string, ms: number): Promise<number>;
  won(lane: string): Promise<void>;
  /** Tells the owner that the run has stopped to wait. The workflow stays open. */
  pause(ending: Ending): Promise<void>;
}

export interface WorkerActivities {
  perform(delivery: Delivery, request: StepRequest, input: unknown): Promise<Reply>;
}

/** The queue of an agent's steps, or with null that of the tester and the command phases. */
export function stepQueue(queue: string, agent: string | null): string {
  return agent === null ? `${queue}/checks` : `${queue}/agents/${agent}`;
}

export function workflowIdOf(queue: string, run: string): string {
  return `${queue}/${run}`;
}

export function runOf(workflowId: string): string {
  return workflowId.slice(workflowId.lastIndexOf('/') + 1);
}

/** Lets the owner tell from a pending activity which step it is. */
export function activityIdOf({ id, key }: Delivery): string {
  return `${id} ${key}`;
}

export function keyInActivityId(activityId: string): string {
  return activityId.slice(activityId.indexOf(' ') + 1);
}
