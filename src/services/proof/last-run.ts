// What earlier runs of a project's checks tell about the next one, on whichever tree they were.

import * as z from 'zod';
import { digest } from '../../base/text/digest.ts';
import type { Check, CheckRun } from './check.ts';
import type { CheckContext } from './context.ts';
import { failuresOf } from './failures.ts';

/** Nobody waits for a quicker check, so its time is not stored. */
const NOTICEABLE_MS = 1000;

/** A run of some files that takes this long, and this share of the whole run, costs more than it saves. */
const SLOW_SELECTION = { ms: 5000, share: 0.7 };
/** One slow test file may have been the cause, so this is not held against a project for ever. */
const REMEMBERED_MS = 24 * 3600_000;

export function lastFailedFiles({ cache }: CheckContext, checks: Check[]): string[] {
  return z.array(z.string()).safeParse(cache.get(`failed:${digest(checks)}`)).data ?? [];
}

export function rememberFailures(context: CheckContext, checks: Check[], runs: CheckRun[]): void {
  const failures = runs.flatMap((run) => failuresOf(run, context.settings.knownFailures));
  const files = [...new Set(failures.map(({ file }) => file))].filter(Boolean);
  if (files.join() !== lastFailedFiles(context, checks).join()) context.cache.set(`failed:${digest(checks)}`, files);
}

export function usualMs({ cache }: CheckContext, check: Check): number | undefined {
  return z.number().safeParse(cache.get(`duration:${digest(check)}`)).data;
}

/** For a whole run. One that broke off says nothing about the next. */
export function rememberDuration({ cache }: CheckContext, check: Check, run: CheckRun): void {
  if (!run.badExit && (run.milliseconds ?? 0) >= NOTICEABLE_MS)
    cache.set(`duration:${digest(check)}`, run.milliseconds);
}

export function areSelectionsSlow({ cache }: CheckContext, checks: Check[]): boolean {
  return Date.now() - (z.number().safeParse(cache.get(`slow-selection:${digest(checks)}`)).data ?? 0) < REMEMBERED_MS;
}

/** Notes it where most of a check's time is not spent in its tests, as in `lint && test`. */
export function rememberSelection({ cache }: CheckContext, checks: Check[], some: CheckRun[], whole: CheckRun[]): void {
  // A check that was left out has its result from the whole run.
  const own = some.filter((run) => !whole.includes(run));
  const [ms = 0, wholeMs = 0] = [own, whole].map((runs) => runs.reduce((sum, run) => sum + (run.milliseconds ?? 0), 0));
  if (ms > SLOW_SELECTION.ms && ms > wholeMs * SLOW_SELECTION.share)
    cache.set(`slow-selection:${digest(checks)}`, Date.now());
}
