// Runs the tests that are most likely to fail before the whole suite.

import { SetupError } from '../../../core/errors.ts';
import { identityOf, testsWith } from '../../ecosystems/inventory.ts';
import { isTestPath } from '../../source/names.ts';
import type { CheckRun } from '../check.ts';
import type { Unrun } from '../comparison.ts';
import type { Trace } from '../depth/lines/trace.ts';
import { type CheckFailure, failuresOf } from '../failures.ts';
import { areSelectionsSlow, lastFailedFiles, rememberSelection } from '../last-run.ts';
import { orSetupError, withTimeoutsAsKills } from '../run-checks.ts';
import { isWorthSelecting, runSelection, SELECTABLE, testFilesOf } from './run.ts';

export interface FirstTests {
  files: string[];
  runs: CheckRun[];
  /** The candidate is red, whatever the other tests do. */
  isRed: boolean;
}

function chooseFiles({ context, checks, base, candidate, changes }: Unrun): string[] {
  const withTests = testFilesOf(base.runs);
  const mayHoldTests = (path: string): boolean =>
    withTests.has(path) || (isTestPath(path) && !base.tree.files.has(path));
  const changed = changes.flatMap(({ after }) => after?.path ?? []).filter(mayHoldTests);
  const red = base.runs.flatMap((run) => failuresOf(run, context.settings.knownFailures)).map(({ file }) => file);
  const files = new Set([...changed, ...red, ...lastFailedFiles(context, checks)]);
  return [...files].filter((file) => SELECTABLE.test(file) && candidate.tree.files.has(file));
}

/** A file may need another to run before it. Its tests then fail on the base too when it runs alone. */
async function needOtherFiles(unrun: Unrun, first: CheckRun[], failures: CheckFailure[]): Promise<boolean> {
  const { context, checks, base } = unrun;
  const failing = new Set(failures.map(({ file }) => file));
  const passedBefore = base.runs
    .flatMap((run) => testsWith(run.inventory, 'passed'))
    .filter(({ file }) => failing.has(file));
  function allPassIn(runs: CheckRun[]): boolean {
    const passed = new Set(runs.flatMap((run) => testsWith(run.inventory, 'passed')).map(identityOf));
    return passedBefore.every((test) => passed.has(identityOf(test)));
  }
  if (allPassIn(first)) return false;
  const selection = { files: [...new Set(passedBefore.map(({ file }) => file))], whole: base.runs };
  const runs = await orSetupError(runSelection(withTimeoutsAsKills(context), checks, base.tree, selection, 'the base'));
  return runs instanceof SetupError || !allPassIn(runs);
}

/** Runs the test files that changed, are red on the base or failed last time. Undefined where that would not be quick. */
export async function runFirstTests(unrun: Unrun, trace: Trace): Promise<FirstTests | undefined> {
  const { context, checks, base, candidate } = unrun;
  const files = chooseFiles(unrun);
  const selection = { files, whole: base.runs };
  if (files.length === 0 || !isWorthSelecting(selection) || areSelectionsSlow(context, checks)) return undefined;
  const all = await runSelection(context, checks, candidate.tree, selection, 'the new code', { trace });
  rememberSelection(context, checks, all, base.runs);
  // Only the tests' own results count here. The whole run judges exit codes and what was loaded from where.
  if (all.some((run) => run.machineFault || run.foreignCode.length > 0)) return undefined;
  trace.keepFacts();
  const runs = all.map((run) => ({ ...run, badExit: false }));
  const failures = runs.flatMap((run, index) => failuresOf(run, context.settings.knownFailures, base.runs[index]));
  const isRed =
    failures.length > 0 &&
    failures.every(({ file }) => files.includes(file)) &&
    !(await needOtherFiles(unrun, runs, failures));
  return { files, runs, isRed };
}
