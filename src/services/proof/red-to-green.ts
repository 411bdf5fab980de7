import { SetupError } from '../../core/errors.ts';
import { runBase } from './baseline.ts';
import { pathsOf } from './changes/diff.ts';
import type { CheckRun } from './check.ts';
import { type Comparison, runOverlay } from './comparison.ts';
import { identityOf, type TestResult, testsWith } from './inventory.ts';
import { orSetupError, withTimeoutsAsKills } from './run-checks.ts';

/** The candidate's tests on the base's code, run only where neither side has given that answer already. */
async function runOnOldCode(comparison: Comparison): Promise<CheckRun[] | SetupError> {
  const { base, candidate, changes, testChanges } = comparison;
  const addsNothing = testChanges.every(({ redo }) => redo.every((edit) => !('mode' in edit)));
  if (addsNothing && base.runs.length > 0) return base.runs;
  const whole = new Set(testChanges.flatMap(({ redo, paths }) => (redo.some((edit) => 'text' in edit) ? [] : paths)));
  if (changes.flatMap(pathsOf).every((path) => whole.has(path))) return candidate.runs;
  return runOverlay(
    { ...comparison, context: withTimeoutsAsKills(comparison.context) },
    base.tree,
    testChanges.flatMap(({ redo }) => redo),
    "the new tests over the base's code",
  );
}

function identities(run: CheckRun | undefined, status: TestResult['status']): Set<string> {
  return new Set(testsWith(run?.inventory ?? null, status).map(identityOf));
}

function turnedGreen({ base }: Comparison, now: CheckRun, old: CheckRun, index: number): TestResult[] {
  const failed = identities(old, 'failed');
  const ranOrSkipped = new Set(old.inventory?.tests.map(identityOf));
  const broken = new Set(old.inventory?.broken.map(({ file }) => file));
  const nothingLoaded = broken.has('') || (old.badExit && ranOrSkipped.size === 0 && !old.machineFault);
  const couldNotLoad = (test: TestResult): boolean =>
    !ranOrSkipped.has(identityOf(test)) &&
    (nothingLoaded || broken.has(test.file) || (Boolean(test.inline) && !base.tree.files.has(test.file)));
  // A test that passed on the base is not red there merely because a new neighbour does not compile.
  const passedBefore = identities(base.runs[index], 'passed');
  const green = testsWith(now.inventory, 'passed');
  const unloaded = green.filter((test) => couldNotLoad(test) && !passedBefore.has(identityOf(test)));
  return [...green.filter((test) => failed.has(identityOf(test))), ...unloaded];
}

function namesTurnedGreen(comparison: Comparison, oldRuns: CheckRun[]): string[] {
  const { runs } = comparison.candidate;
  const sawTests = runs.some((run) => run.inventory?.tests.length);
  const names = runs.flatMap((now, index) => {
    const old = oldRuns[index];
    if (!old || old.foreignCode.length > 0) return [];
    if (sawTests) return turnedGreen(comparison, now, old, index).map((test) => test.name);
    return old.badExit && old.machineFault !== 'killed' ? [now.name] : [];
  });
  return [...new Set(names)];
}

/** Names what fails on the base's code and passes on the candidate's: tests, or checks where no tests were seen. */
export async function findRedToGreen(comparison: Comparison, isRequired: boolean): Promise<string[] | SetupError> {
  const { context, checks, base } = comparison;
  const oldRuns = await runOnOldCode(comparison);
  if (oldRuns instanceof SetupError) return oldRuns;
  const names = namesTurnedGreen(comparison, oldRuns);
  if (oldRuns !== base.runs || !base.isCached || (names.length === 0 && !isRequired)) return names;
  // The cached run may have been red by accident, as when an agent's own test run held a port.
  const fresh = await orSetupError(runBase(context, checks, base.tree));
  return fresh instanceof SetupError ? fresh : namesTurnedGreen(comparison, fresh);
}
