// The kinds of value that hive.yaml holds.
import * as z from 'zod';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION_HINT = 'must be a duration such as 90s, 20m or 2h';
/** Node's timers overflow after 24 days. */
const MAX_DURATION_MS = 20 * 24 * 3_600_000;

export function durationMs(duration: string): number {
  return Number.parseFloat(duration) * (UNIT_MS[duration.replace(/^[\d.\s]+/, '').toLowerCase()] ?? Number.NaN);
}

export const text = z.string().trim().min(1);
export const name = z
  .string()
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u, 'may hold only letters, digits, "_", "-" and "."');
export const agentNames = z.union([name, z.array(name).min(1)]);
export const count = z.int().min(0);
export const amount = z.number().min(0);
export const duration = z
  .string(DURATION_HINT)
  .regex(/^\d+(\.\d+)? ?([mM][sS]|[smhSMH])$/, { error: DURATION_HINT, abort: true })
  .refine((value) => durationMs(value) > 0 && durationMs(value) <= MAX_DURATION_MS, 'must be above 0 and at most 480h');
export const insidePath = text.refine(
  (path) => !/^([\\/]|[a-z]:)|(^|[\\/])(\.\.|\.git)([\\/]|$)|^\.[\\/]?$/i.test(path),
  'must be a path inside the repository',
);
