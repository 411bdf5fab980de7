import { type Config, durationMs } from '../../services/config/schema.ts';

const PATIENCE_MS = 120_000;

export interface Visit {
  config: Config;
  cwd: string;
  /** Makes one small call to each agent that looks sound. */
  live?: boolean;
  signal: AbortSignal;
}

/** How long any one program or call may take. */
export function patienceMs({ config }: Visit): number {
  return Math.min(PATIENCE_MS, durationMs(config.limits.stepTimeout));
}

/** Fires when the visit is cancelled or patience runs out. */
export function deadline(visit: Visit): AbortSignal {
  // Node 20 can collect an AbortSignal.timeout that only AbortSignal.any refers to, and it then never fires.
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), patienceMs(visit)).unref();
  return AbortSignal.any([visit.signal, timeout.signal]);
}
