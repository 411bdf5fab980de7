import type { Ending, Failure } from './ending.ts';
import type { Intent } from './intent.ts';
import type { Outcome } from './outcome.ts';
import type { Usage } from './usage.ts';

export type RunStatus = Ending['status'] | 'cancelled' | 'running' | 'interrupted';

export interface StepSummary extends Usage {
  phase: string;
  agent: string | null;
  outcome: Outcome<unknown>['outcome'];
  /** Why it did not pass. */
  message?: string;
  ms: number;
}

/** Spending over several calls. The figures leave out the calls counted as unknown. */
export interface Spend {
  calls: number;
  /** US dollars; null if no call's price is known. */
  cost: number | null;
  tokens: number | null;
  callsOfUnknownCost: number;
}

export interface RunResult {
  id: string;
  title: string;
  status: RunStatus;
  intent: Intent;
  workflow: string;
  base: string;
  commit: string | null;
  branch: string | null;
  answer: string | null;
  steps: StepSummary[];
  failure: Failure | null;
  proof: { redToGreen: string[]; testChanges: string[] } | null;
  /** Plain sentences on what Hive did not see, also why a run is unverified. */
  notChecked: string[];
  waitsFor: 'approval' | 'resume' | null;
  fixTask: string | null;
  /** The board task that the loop worked in this run. */
  task: string | null;
  spend: Spend;
  startedAt: string;
}

export function spendOf(calls: Usage[]): Spend {
  const sum = (figures: (number | undefined)[]): number | null => {
    const known = figures.filter((figure) => figure !== undefined);
    return known.length > 0 ? known.reduce((total, figure) => total + figure) : null;
  };
  return {
    calls: calls.length,
    cost: sum(calls.map(({ cost }) => cost)),
    tokens: sum(calls.flatMap(({ inputTokens, outputTokens }) => [inputTokens, outputTokens])),
    callsOfUnknownCost: calls.filter(({ cost }) => cost === undefined).length,
  };
}
