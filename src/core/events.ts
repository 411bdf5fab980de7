import type { Gate } from './ending.ts';
import type { Answer, StepOutcome } from './engine.ts';
import type { Action } from './schemas/facts.ts';
import type { RunStatus, TimeParts } from './schemas/run.ts';
import type { Usage } from './schemas/usage.ts';

export interface StepName {
  key: string;
  phase: string;
  action: Action;
  agent: string | null;
}

/** `usage` is present whenever an agent was called, even if it told nothing. */
interface StepEnd extends StepName {
  ms: number;
  usage?: Usage;
}

export interface Notice {
  text: string;
  /** Advice that names commands or flags, which the dashboard leaves out. */
  inTerminal?: string;
}

/** The history of a run. Resuming, the results, the cost and every view are read from it. */
export type RecordedEvent =
  | { type: 'run.started'; title: string; workflow: string }
  | { type: 'run.ended'; status: RunStatus; gates: Gate[] }
  | ({ type: 'step.started' } & StepName)
  | ({ type: 'step.finished'; outcome: StepOutcome; parts?: TimeParts } & StepEnd)
  | ({ type: 'step.stopped' } & StepEnd)
  | { type: 'sleep'; key: string; until: number }
  | { type: 'race.won'; lane: string }
  | ({ type: 'answer'; key: string } & Answer)
  /** With a `lane`, only that lane of a race gets it. */
  | { type: 'note'; text: string; lane?: string }
  /** The user ends the steps under way. With `resume` the run goes on by itself; without, it waits. */
  | { type: 'interrupt'; resume: boolean }
  | ({ type: 'notice' } & Notice);

/** Only for those who listen while it happens. */
export interface ProgressEvent {
  type: 'step.progress';
  key: string;
  activity?: string;
  usage?: Usage;
}

export type RunEvent = (RecordedEvent | ProgressEvent) & { run: string; at: number };
export type Listener = (event: RunEvent) => void;

/** The key of a step or a gate starts with its lane. */
export function laneOf(key: string): string {
  return key.split('/')[0] ?? '';
}
