import type { Run, RunDetail, TimedStep } from '../api.ts';

export function hasEnded({ status }: Run): boolean {
  return status !== 'running' && status !== 'waiting' && status !== 'interrupted';
}

export function isCheck({ workflow }: Run): boolean {
  return workflow === 'check';
}

export function isApproval({ lanes }: RunDetail, { phase }: TimedStep): boolean {
  return lanes.some(({ phases }) => phases.some(({ name, action }) => name === phase && action === 'approval'));
}
