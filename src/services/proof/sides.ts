// Gets the results of the checks on the base and on the candidate.

import { availableParallelism } from 'node:os';
import { SetupError } from '../../core/errors.ts';
import { type Failed, failed, type Rejected, rejected } from '../../core/outcome.ts';
import { tryGit } from '../workspace/git.ts';
import { baselineOf, cachedRuns, runAndCache } from './baseline.ts';
import type { Comparison, Side, Unrun } from './comparison.ts';
import type { Trace } from './depth/lines/trace.ts';
import { listNames } from './failures.ts';
import { rememberFailures } from './last-run.ts';
import { runFirstTests } from './partial/first-tests.ts';
import { failBrokenSetup, rejectFailedChecks } from './refusal.ts';
import { orSetupError } from './run-checks.ts';

type Sides = Pick<Comparison, 'base' | 'candidate' | 'firstRuns'>;

export interface Order {
  /** The base has no check to run. */
  isNew: boolean;
  /** Whether the likeliest tests run before the whole suite. */
  failsEarly: boolean;
  /** Checks on the base that are under way elsewhere. */
  survey?: Promise<void>;
  trace: Trace;
}

export const WAITING_FOR_BASE = 'waiting for the checks on the base';
/** Their compilers use every core already, and each checkout would build everything for itself. */
const COMPILED = /(^|\/)(Cargo\.toml|go\.mod|pom\.xml|CMakeLists\.txt|[\w.-]+\.gradle(\.kts)?)$/;
const SERVER = String.raw`\.listen\(|\.bind\(\(|serve_forever|localhost|127\.0\.0\.1|0\.0\.0\.0|DATABASE_URL`;

/** Beside the base's run, the candidate's tests could reach the base's server and pass for that reason. */
async function mayOverlap({ context, base, candidate }: Unrun): Promise<boolean> {
  if (availableParallelism() < 2 || [...candidate.tree.files].some((path) => COMPILED.test(path))) return false;
  const search = ['grep', '-qIE', SERVER, base.tree.commit, candidate.tree.commit, '--', ':!*.md', ':!*.rst'];
  return (await tryGit(context.root, search)).code === 1;
}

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
  trace: Trace,
): Promise<Rejected | Failed | Pick<Sides, 'firstRuns'>> {
  const first = await orSetupError(runFirstTests({ ...unrun, base }, trace));
  if (first instanceof SetupError) return rejectSetup(first);
  const refusal = first?.isRed && (await refusalOf(unrun, base, { ...unrun.candidate, runs: first.runs }));
  if (!first || !refusal) return { firstRuns: first?.runs };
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
  const early = needsBase && order.failsEarly && !overlapped ? await refuseEarly(unrun, before, order.trace) : {};
  if ('outcome' in early) return early;
  const runs = overlapped ?? (await runCandidate());
  if (runs instanceof SetupError) return isSame ? failed('environment', runs.message) : rejectSetup(runs);
  const sides = { base: isSame ? { ...base, runs } : before, candidate: { ...candidate, runs } };
  return (await refusalOf(unrun, sides.base, sides.candidate)) ?? { ...sides, ...early };
}
