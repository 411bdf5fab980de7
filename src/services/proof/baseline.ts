import * as z from 'zod';
import { digest } from '../../base/text/digest.ts';
import { takeManifest } from '../checkouts/products.ts';
import { checksOf } from '../ecosystems/detect.ts';
import { openTree, type Tree } from '../source/tree.ts';
import { type Check, type CheckRun, checkRunSchema, listChecks } from './check.ts';
import type { Side } from './comparison.ts';
import type { CheckContext } from './context.ts';
import type { Trace } from './depth/lines/trace.ts';
import { failuresOf } from './failures.ts';
import { runChecks, withTimeoutsAsKills } from './run-checks.ts';

/** Raise it when a reader names tests differently, or old results would look like lost tests. */
const FORMAT = 3;

function keyOf({ root, settings }: CheckContext, checks: Check[], tree: Tree): string {
  const copied = takeManifest(root, settings.copy);
  const machine = [process.platform, process.version, process.env.PATH, process.env.PYTHONPATH, process.env.NODE_PATH];
  const inputs = [FORMAT, tree.digest, checks, settings.setup, copied, settings.knownFailures, machine];
  return `checks:${digest(inputs)}`;
}

/** Runs the checks and caches the result, since a candidate is often the next run's base. */
export async function runAndCache(
  context: CheckContext,
  checks: Check[],
  tree: Tree,
  what: string,
  trace?: Trace,
): Promise<CheckRun[]> {
  const runs = await runChecks(context, checks, tree, what, { trace });
  if (!runs.some((run) => run.machineFault || run.foreignCode.length > 0))
    context.cache.set(keyOf(context, checks, tree), runs);
  return runs;
}

export function runBase(context: CheckContext, checks: Check[], base: Tree): Promise<CheckRun[]> {
  return runAndCache(withTimeoutsAsKills(context), checks, base, 'the base');
}

export function cachedRuns(context: CheckContext, checks: Check[], tree: Tree): CheckRun[] | undefined {
  return z.array(checkRunSchema).safeParse(context.cache.get(keyOf(context, checks, tree))).data;
}

export async function baselineOf(context: CheckContext, checks: Check[], tree: Tree): Promise<Side> {
  const cached = cachedRuns(context, checks, tree);
  return { tree, runs: cached ?? (await runBase(context, checks, tree)), isCached: cached !== undefined };
}

/** Names the tests, files or checks that are red before any change. Throws `SetupError` where the base cannot be set up. */
export async function surveyBase(context: CheckContext, base: string): Promise<{ red: string[] }> {
  const tree = await openTree(context.root, base);
  const checks = listChecks(context.settings.checks ?? (await checksOf(tree)));
  const runs = checks.length > 0 ? (await baselineOf(context, checks, tree)).runs : [];
  // A missing program is no red test, and gets its own message once the candidate has run.
  const started = runs.filter((run) => run.machineFault !== 'missing');
  const failures = started.flatMap((run) => failuresOf(run, context.settings.knownFailures));
  return { red: [...new Set(failures.map((failure) => failure.name))] };
}
