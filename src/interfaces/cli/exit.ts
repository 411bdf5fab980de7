import { constants } from 'node:os';
import type { RunStatus } from '../../core/schemas/run.ts';
import type { LoopSummary } from '../../orchestration/loop/summary.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let received: NodeJS.Signals | undefined;
let stop: AbortController | undefined;

/** From the first call on, a signal cancels the work instead of killing Hive. */
export function stopSignal(): AbortSignal {
  if (stop) return stop.signal;
  const controller = new AbortController();
  stop = controller;
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      received ??= name;
      controller.abort(new Error(`Stopped by ${name}.`));
    });
  }
  return controller.signal;
}

/** For work that ends gently at the first signal. */
export function secondStopSignal(): AbortSignal {
  const controller = new AbortController();
  stopSignal().addEventListener('abort', () => {
    for (const name of STOP_SIGNALS) process.on(name, () => controller.abort(new Error(`Stopped by ${name}.`)));
  });
  return controller.signal;
}

export function wasStopped(): boolean {
  return received !== undefined;
}

export function exitCodeOf(status: RunStatus | LoopSummary['status']): number {
  switch (status) {
    case 'verified':
    case 'answered':
    case 'unchanged':
    case 'checked':
    case 'completed':
    case 'done':
      return 0;
    case 'failed':
    case 'running':
    case 'interrupted':
      return 1;
    case 'unverified':
      return 3;
    case 'waiting':
      return 4;
    case 'cancelled':
      return 128 + constants.signals[received ?? 'SIGTERM'];
  }
}
