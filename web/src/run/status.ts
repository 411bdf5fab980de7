import type { Run, RunDetail, TimedStep } from '../api.ts';

export function hasEnded({ status }: Run): boolean {
  return status !== 'running' && status !== 'waiting' && status !== 'interrupted';
}

export function isCheck({ workflow }: Run): boolean {
  return workflow === 'check';
}

export function actionOf({ lanes }: RunDetail, { phase }: TimedStep): string | undefined {
  return lanes.flatMap(({ phases }) => phases).find(({ name }) => name === phase)?.action;
}

export function isApproval(run: RunDetail, step: TimedStep): boolean {
  return actionOf(run, step) === 'approval';
}
