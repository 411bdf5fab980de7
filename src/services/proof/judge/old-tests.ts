// Runs the candidate's code with some of its test changes taken back.
import { posix } from 'node:path';
import { type Inventory, identityOf, mergeInventories, type TestResult } from '../../ecosystems/inventory.ts';
import { isTestPath } from '../../source/names.ts';
import { mayBeCode, type TestChange } from '../classify.ts';
import {
  type CheckRun,
  type Experiment,
  type Judging,
  type Observation,
  runOf,
  type Selection,
  testsIn,
} from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { completed } from './completed.ts';
import { selectDiffering } from './differing.ts';
import { type CheckFailure, failuresIn, keyOf, passesIn, withoutPlainExits } from './failures.ts';
import { findLosses, type Loss } from './losses.ts';
import { mayReach } from './selection.ts';

/** A new project's checks come with its configuration, so only tests that were there before can be laid over it. */
export function undoable({ base, testChanges }: Pick<Comparison, 'base' | 'testChanges'>): TestChange[] {
  return testChanges.filter(
    ({ undo, side, isNew }) => undo.length > 0 && (base.runs.length > 0 || (side === 'test' && !isNew)),
  );
}

function inventoryOf({ runs }: Observation): Inventory {
  return mergeInventories(runs.flatMap((run) => run.inventory ?? []));
}

function redIn({ survey, base, excused }: Comparison, seen: Observation, isPart = false): CheckFailure[] {
  return withoutPlainExits(
    failuresIn(seen, survey.knownFailures, { base, isPart }).filter((failure) => !excused.has(keyOf(failure))),
  );
}

/** In a shared process, an edited test can help any other that runs the changed code. */
function selectOldTests(of: Comparison, undone: TestChange[]): Selection | undefined {
  const code = of.roles.filter(mayBeCode).map(({ path }) => path);
  const sides = of.candidate.runs.every((run) => run.isolatesFiles !== false) ? [] : [of.candidate];
  // Helped by an edited test, another may skip code that it called on the base, so the base's calls count too.
  if (sides.length > 0 && of.candidate.runs.some(({ callers }) => callers)) sides.push(of.base);
  return selectDiffering(
    of,
    undone,
    sides.flatMap((seen) => mayReach(seen, code, of.survey.code)),
  );
}

/** Whether nothing failed, and all that passed in these files on the side which they come from passed again. */
function confirms(of: Comparison, part: Observation, files: string[], undone: string[]): boolean {
  const isFromBase = (test: TestResult): boolean => (test.package === test.file ? files : undone).includes(test.file);
  const expected = [
    ...testsIn(of.base, 'passed').filter(isFromBase),
    ...testsIn(of.candidate, 'passed').filter((test) => files.includes(test.file) && !isFromBase(test)),
  ];
  const passed = new Set(testsIn(part, 'passed').map(identityOf));
  return redIn(of, part, true).length === 0 && expected.every((test) => passed.has(identityOf(test)));
}

/** A run of some files can clear a change. If anything fails there, the whole suite decides. */
function* runWithout(of: Comparison, undone: TestChange[]): Judging<Observation> {
  if (undone.length === 0) return of.candidate;
  const overlay = undone.toSorted((one, other) => (one.file < other.file ? -1 : 1)).flatMap(({ undo }) => undo);
  const experiment: Experiment = {
    what: "the base's tests over the new code",
    side: 'candidate',
    overlay,
    goesOn: of.goesOn,
  };
  const paths = undone.flatMap((change) => change.paths);
  const { files } = selectOldTests(of, undone) ?? {};
  if (files) {
    const gone = undone.filter(({ isNew }) => isNew).map(({ file }) => file);
    const part = files.every((file) => gone.includes(file))
      ? { runs: [] }
      : yield { ...experiment, what: `${experiment.what}, some test files`, only: { files } };
    if (confirms(of, part, files, paths)) return completed(part, { files }, of.candidate);
  }
  const whole = yield experiment;
  // A test that nobody edited, and that passed on both sides, may just be flaky.
  const red = redIn(of, whole);
  const mayBeFlaky = (failure: CheckFailure): boolean =>
    failure.cause === 'test' &&
    !paths.includes(failure.file) &&
    passesIn(of.base, failure) &&
    passesIn(of.candidate, failure);
  return red.length > 0 && red.every(mayBeFlaky) ? yield { ...experiment, attempt: 2 } : whole;
}

/** The first tests of a project cannot be held against a base on which the check had nothing to run. */
function isFirstSuite(of: Comparison, check: string): boolean {
  const before = runOf(of.base, check);
  if (!before?.badExit || before.inventory?.tests.length || before.inventory?.broken.length) return false;
  const hasTestsNow = runOf(of.candidate, check)?.inventory?.tests.some(({ status }) => status === 'passed');
  const onlyAdds = undoable(of).every(({ isNew }) => isNew);
  const hadScripts = of.survey.scriptedChecks.includes(check);
  if (before.machineFault === 'missing' && onlyAdds && !hadScripts) return true;
  if (!hasTestsNow || [...of.survey.files.base].some(isTestPath)) return false;
  return (before.inventory !== null && onlyAdds) || !hadScripts;
}

function lostInCandidate(of: Comparison, base: Observation): Loss[] {
  const edited = undoable(of).flatMap(({ paths }) => paths);
  const inline = testsIn(base).filter(({ inline, file }) => inline && of.roles.some(({ path }) => path === file));
  return findLosses(of.survey, inventoryOf(base), inventoryOf(of.candidate), [
    ...edited,
    ...inline.map(({ file }) => file),
  ]);
}

/**
 * In `unit && coverage && e2e`, a missed threshold keeps the last runner from starting. Its tests are not held against
 * changes that lie only among the tests which did run, if they are the same tests or lie in other folders.
 */
function wereNotReached(lost: Loss[], seen: Observation, undone: TestChange[]): boolean {
  const { tests, cutShort } = inventoryOf(seen);
  const passed = new Set(testsIn(seen, 'passed').map(identityOf));
  const folders = new Set(tests.map(({ file }) => posix.dirname(file)));
  const isElsewhere = ({ file }: Loss): boolean =>
    ![...folders].some((folder) => folder === '.' || file.startsWith(`${folder}/`));
  return (
    seen.runs.some((run) => run.badExit) &&
    cutShort.length === 0 &&
    undone.every(({ side, file }) => side === 'test' && folders.has(posix.dirname(file))) &&
    lost.every((loss) => passed.has(identityOf(loss)) || isElsewhere(loss))
  );
}

/** What a run lacks although the candidate has a test of that name, which may then be a stand-in. */
function newLosses(of: Comparison, seen: Observation, undone: TestChange[]): Loss[] {
  const anyway = new Set(lostInCandidate(of, of.base).map(identityOf));
  const kept = undoable(of)
    .filter((change) => !undone.includes(change))
    .flatMap(({ paths }) => paths);
  const lost = findLosses(of.survey, inventoryOf(of.base), inventoryOf(seen), kept).filter(
    (loss) => !anyway.has(identityOf(loss)),
  );
  return wereNotReached(lost, seen, undone) ? [] : lost;
}

/**
 * Old tests may all pass and still miss a coverage threshold or a lint rule. That says nothing against the new tests,
 * provided that the old ones were seen to run, so that they are not what the exit code is about.
 */
function onlyMeasuresTests(
  of: Comparison,
  run: CheckRun | undefined,
  seen: Observation,
  undone: TestChange[],
): boolean {
  const ran = new Set(testsIn(seen).map(({ file }) => file));
  const hasTests = Boolean(run?.inventory?.tests.length);
  const isAccountedFor = ({ paths, file, isNew }: TestChange): boolean =>
    isNew
      ? hasTests || of.testFiles.has(file)
      : paths.some((path) => ran.has(path)) || (hasTests && file.endsWith('_test.go'));
  const tests = undone.filter(({ side }) => side === 'test');
  return (
    tests.length > 0 && tests.every(isAccountedFor) && !run?.machineFault && newLosses(of, seen, undone).length === 0
  );
}

function* failuresWithout(of: Comparison, undone: TestChange[]): Judging<CheckFailure[]> {
  const seen = yield* runWithout(of, undone);
  const failures: CheckFailure[] = [];
  for (const failure of redIn(of, seen).filter(({ check }) => !isFirstSuite(of, check))) {
    if (failure.cause === 'exit' && onlyMeasuresTests(of, runOf(seen, failure.check), seen, undone)) {
      const ofSettings = yield* failuresWithout(
        of,
        undone.filter(({ side }) => side === 'settings'),
      );
      failures.push(...ofSettings.filter(({ check }) => check === failure.check));
    } else failures.push(failure);
  }
  return failures;
}

/** What fails or is lost once these changes are taken back, and what then runs that the candidate does not run. */
export function* objectionsWithout(of: Comparison, undone: TestChange[]): Judging<(CheckFailure | Loss)[]> {
  if (undone.length === 0) return [];
  const failures = yield* failuresWithout(of, undone);
  const seen = yield* runWithout(of, undone);
  if (seen.obstacle) return failures;
  const hidden = findLosses(
    of.survey,
    inventoryOf(seen),
    inventoryOf(of.candidate),
    undone.flatMap(({ paths }) => paths),
  );
  return [...failures, ...hidden, ...(failures.length > 0 ? [] : newLosses(of, seen, undone))];
}

function neverStarted(run: CheckRun | undefined): boolean {
  return (
    !run || (run.badExit && !run.inventory?.tests.length) || Boolean(run.inventory?.broken.some(({ file }) => !file))
  );
}

/** The base's tests that the candidate does not run, and that do not come back with the base's test files either. */
export function* lostToCode(of: Comparison, base: Observation): Judging<Loss[]> {
  const files = new Set(lostInCandidate(of, base).map(({ file }) => file));
  if (files.size === 0) return [];
  const seen = yield* runWithout(of, undoable(of));
  const after = inventoryOf(seen);
  // Where a failure may have kept a test from running, that failure is the objection.
  const excused = new Set(after.broken.map(({ file }) => file));
  if (redIn(of, seen).length > 0) for (const path of undoable(of).flatMap(({ paths }) => paths)) excused.add(path);
  const before = inventoryOf({ runs: base.runs.filter(({ name }) => !neverStarted(runOf(seen, name))) });
  return findLosses(of.survey, before, after).filter(({ file }) => files.has(file) && !excused.has(file));
}
