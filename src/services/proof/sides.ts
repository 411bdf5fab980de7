// Gets the results of the checks on the base and on the candidate.

import { listNames } from '../../base/text/names.ts';
import { SetupError } from '../../core/errors.ts';
import { type Failed, failed, type Rejected, rejected } from '../../core/outcome.ts';
import { baselineOf, cachedRuns, runAndCache } from './baseline.ts';
import type { TestChange } from './changes/test-side.ts';
import type { Comparison, Side, Unrun } from './comparison.ts';
import type { Trace } from './depth/lines/trace.ts';
import { rememberFailures } from './last-run.ts';
import { mayOverlap } from './overlap.ts';
import { runFirstTests } from './partial/first-tests.ts';
import { runOldTestsAhead } from './partial/old-tests.ts';
import { failBrokenSetup, rejectFailedChecks } from './refusal.ts';
import { orSetupError } from './run-checks.ts';

type EarlyRuns = Pick<Comparison, 'firstRuns' | 'oldTestsAhead'>;
type Sides = Pick<Comparison, 'base' | 'candidate'> & EarlyRuns;

export interface Order {
  /** The base has no check to run. */
  isNew: boolean;
  /** Whether the likeliest tests run before the whole suite. */
  failsEarly: boolean;
  /** Checks on the base that are under way elsewhere. */
  survey?: Promise<void>;
  trace: Trace;
  /** As far as they are known before any run. */
  testChanges: TestChange[];
}

export const WAITING_FOR_BASE = 'waiting for the checks on the base';

function rejectSetup({ message }: SetupError): Rejected {
  return rejected('check_failed', 'Setup fails on the new code', [{ message }]);
}

async function refusalOf(
  { context, checks }: Unrun,
  base: Side,
  candidate: Side,
): Promise<Rejected | Failed | undefined> {
  rememberFailures(context, checks, candidate.runs);
  const refusal = rejectFailedChecks(context, base, candidate);
  return refusal && ((await failBrokenSetup(context, base, candidate)) ?? refusal);
}

async function refuseEarly(
  unrun: Unrun,
  base: Side,
  { trace, testChanges }: Order,
): Promise<Rejected | Failed | EarlyRuns> {
  const both = [
    orSetupError(runFirstTests({ ...unrun, base }, trace)),
    runOldTestsAhead({ ...unrun, base }, testChanges),
  ] as const;
  // If one throws, the other must not go on after the step has ended.
  await Promise.allSettled(both);
  const [first, oldTestsAhead] = await Promise.all(both);
  if (first instanceof SetupError) return rejectSetup(first);
  const refusal = first?.isRed && (await refusalOf(unrun, base, { ...unrun.candidate, runs: first.runs }));
  if (!first || !refusal) return { firstRuns: first?.runs, oldTestsAhead };
  if (refusal.outcome === 'failed') return refusal;
  const message = `Hive ran ${listNames(first.files)} first and alone. The other tests run once these pass.`;
  return { ...refusal, findings: [...refusal.findings, { message }] };
}

/** Both sides, or else why the candidate is not green. */
export async function runSides(unrun: Unrun, order: Order): Promise<Sides | Rejected | Failed> {
  const { context, checks, base, candidate } = unrun;
  const isSame = base.tree.digest === candidate.tree.digest;
  const needsBase = !order.isNew && !isSame;
  const runCandidate = (): Promise<Side['runs'] | SetupError> =>
    orSetupError(runAndCache(context, checks, candidate.tree, 'the new code', order.trace));
  const overlaps = order.survey && needsBase && !cachedRuns(context, checks, base.tree) && (await mayOverlap(unrun));
  const overlapped = overlaps ? await runCandidate() : undefined;
  await context.timed(WAITING_FOR_BASE, async () => order.survey);
  const before = needsBase ? await orSetupError(baselineOf(context, checks, base.tree)) : base;
  if (before instanceof SetupError) return failed('environment', before.message);
  const early = needsBase && order.failsEarly && !overlapped ? await refuseEarly(unrun, before, order) : {};
  if ('outcome' in early) return early;
  const runs = overlapped ?? (await runCandidate());
  if (runs instanceof SetupError) return isSame ? failed('environment', runs.message) : rejectSetup(runs);
  const sides = { base: isSame ? { ...base, runs } : before, candidate: { ...candidate, runs } };
  return (await refusalOf(unrun, sides.base, sides.candidate)) ?? { ...sides, ...early };
}
