import type { Config } from '../../services/config/schema.ts';
import { durationMs } from '../../services/config/values.ts';

const PATIENCE_MS = 120_000;

export interface DoctorContext {
  config: Config;
  cwd: string;
  /** Makes one small call to each agent that looks sound. */
  live?: boolean;
  signal: AbortSignal;
}

/** How long any one program or call may take. */
export function patienceMs({ config }: DoctorContext): number {
  return Math.min(PATIENCE_MS, durationMs(config.limits.stepTimeout));
}

/** Fires when the context is cancelled or patience runs out. */
export function deadline(context: DoctorContext): AbortSignal {
  // Node 20 can collect an AbortSignal.timeout that only AbortSignal.any refers to, and it then never fires.
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), patienceMs(context)).unref();
  return AbortSignal.any([context.signal, timeout.signal]);
}
