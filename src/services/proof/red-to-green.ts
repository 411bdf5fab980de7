import { SetupError } from '../../core/errors.ts';
import { identityOf, type TestResult, testsWith } from '../ecosystems/inventory.ts';
import { pathsOf } from '../source/diff.ts';
import { type Edit, overlay } from '../source/overlay.ts';
import { runBase } from './baseline.ts';
import type { CheckRun } from './check.ts';
import { type Comparison, runOverlay } from './comparison.ts';
import { areSelectionsSlow } from './last-run.ts';
import { selectDiffering } from './partial/differing.ts';
import { runSelection, type Selection, testFilesOf } from './partial/run.ts';
import { orSetupError, withTimeoutsAsKills } from './run-checks.ts';

const ON_OLD_CODE = "the new tests over the base's code";

/** The results of the candidate's tests on the base's code, where one of the sides has given them already. */
function knownOnOldCode({ base, candidate, changes, testChanges }: Comparison): CheckRun[] | undefined {
  const addsNothing = testChanges.every(({ redo }) => redo.every((edit) => !('mode' in edit)));
  if (addsNothing && base.runs.length > 0) return base.runs;
  const whole = new Set(testChanges.flatMap(({ redo, paths }) => (redo.some((edit) => 'text' in edit) ? [] : paths)));
  return changes.flatMap(pathsOf).every((path) => whole.has(path)) ? candidate.runs : undefined;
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

/** A test may fail only because the files before it were left out. It then fails on the new code too when run so. */
async function passAlone(comparison: Comparison, selection: Selection, names: string[]): Promise<boolean> {
  const { context, checks, candidate, firstRuns = [] } = comparison;
  function passIn(runs: CheckRun[]): boolean {
    const passed = new Set(runs.flatMap((run) => testsWith(run.inventory, 'passed')).map(({ name }) => name));
    const failed = new Set(runs.flatMap((run) => testsWith(run.inventory, 'failed')).map(({ name }) => name));
    return names.every((name) => passed.has(name) && !failed.has(name));
  }
  return passIn(firstRuns) || passIn(await runSelection(context, checks, candidate.tree, selection, 'the new code'));
}

/** The names from a run of only the files that can differ. Undefined where a whole run has to tell. */
async function findInSelection(comparison: Comparison, edits: Edit[]): Promise<string[] | undefined> {
  const { context, checks, base, testChanges, firstRuns } = comparison;
  // Without the first tests, a selection needs a second run to confirm it.
  if (!firstRuns && areSelectionsSlow(context, checks)) return undefined;
  const selection = await selectDiffering(comparison, testChanges);
  if (!selection) return undefined;
  const tree = edits.length > 0 ? await overlay(context, base.tree, edits) : base.tree;
  const runs = await runSelection(withTimeoutsAsKills(context), checks, tree, selection, ON_OLD_CODE);
  const names = namesTurnedGreen(comparison, runs);
  if (names.length > 0) return (await passAlone(comparison, selection, names)) ? names : undefined;
  // A command may have broken off before the runner that has these files.
  const [ran, expected] = [testFilesOf(runs), testFilesOf(selection.whole)];
  return selection.files.every((file) => ran.has(file) || !expected.has(file)) ? [] : undefined;
}

/** Names what fails on the base's code and passes on the candidate's: tests, or checks where no tests were seen. */
export async function findRedToGreen(comparison: Comparison, isRequired: boolean): Promise<string[] | SetupError> {
  const { context, checks, base, testChanges } = comparison;
  const known = knownOnOldCode(comparison);
  const names = known ? namesTurnedGreen(comparison, known) : [];
  // A cached run may have been red by accident, as when an agent's own test run held a port.
  if (known && (known !== base.runs || !base.isCached || (names.length === 0 && !isRequired))) return names;
  const edits = known ? [] : testChanges.flatMap(({ redo }) => redo);
  const selected = known && names.length === 0 ? undefined : await orSetupError(findInSelection(comparison, edits));
  if (selected) return selected;
  const runs = known
    ? await orSetupError(runBase(context, checks, base.tree))
    : await runOverlay({ ...comparison, context: withTimeoutsAsKills(context) }, base.tree, edits, ON_OLD_CODE);
  return runs instanceof SetupError ? runs : namesTurnedGreen(comparison, runs);
}
