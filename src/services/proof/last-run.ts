// What earlier runs of a project's checks tell about the next one, on whichever tree they were.

import * as z from 'zod';
import { digest } from '../../base/text/digest.ts';
import type { Check, CheckRun } from './check.ts';
import type { CheckContext } from './context.ts';
import { failuresOf } from './failures.ts';

/** Nobody waits for a quicker check, so its time is not stored. */
const NOTICEABLE_MS = 1000;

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
