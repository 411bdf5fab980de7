// Finds the tests that fail on the base's code and pass on the candidate's.
import { identityOf, type TestResult, testsWith } from '../../ecosystems/inventory.ts';
import { grammarOf } from '../../ecosystems/table.ts';
import {
  type CheckRun,
  type Judging,
  type Observation,
  runOf,
  type Selection,
  testFilesOf,
  testsIn,
} from '../experiment.ts';
import { BASE_RUN, type Comparison } from './comparison.ts';
import { selectDiffering } from './differing.ts';
import { isUsedIn } from './selection.ts';

const ON_OLD_CODE = "the new tests over the base's code";

/** The results of the candidate's tests on the base's code, where one of the sides has given them already. */
function knownOnOldCode({ base, candidate, roles, testChanges }: Comparison): Observation | undefined {
  const addsNothing = testChanges.every(({ redo }) => redo.every((edit) => !('mode' in edit)));
  if (addsNothing && base.runs.length > 0) return base;
  const whole = new Set(testChanges.flatMap(({ isPart, paths }) => (isPart ? [] : paths)));
  return roles.every(({ path }) => whole.has(path)) ? candidate : undefined;
}

function identities(run: CheckRun | undefined, status: TestResult['status']): Set<string> {
  return new Set(testsWith(run?.inventory ?? null, status).map(identityOf));
}

function turnedGreen({ base, survey }: Comparison, now: CheckRun, old: CheckRun): TestResult[] {
  const failed = identities(old, 'failed');
  const ranOrSkipped = new Set(old.inventory?.tests.map(identityOf));
  const broken = new Set(old.inventory?.broken.map(({ file }) => file));
  const nothingLoaded = broken.has('') || (old.badExit && ranOrSkipped.size === 0 && !old.machineFault);
  const couldNotLoad = (test: TestResult): boolean =>
    !ranOrSkipped.has(identityOf(test)) &&
    (nothingLoaded || broken.has(test.file) || (Boolean(test.inline) && !survey.files.base.has(test.file)));
  // A test that passed on the base is not red there merely because a new neighbour does not compile.
  const passedBefore = identities(runOf(base, now.name), 'passed');
  const green = testsWith(now.inventory, 'passed').filter(({ flaky }) => !flaky);
  const unloaded = green.filter((test) => couldNotLoad(test) && !passedBefore.has(identityOf(test)));
  return [...green.filter((test) => failed.has(identityOf(test))), ...unloaded];
}

function namesTurnedGreen(of: Comparison, onOldCode: Observation): string[] {
  const sawTests = testsIn(of.candidate).length > 0;
  const names = of.candidate.runs.flatMap((now) => {
    const old = runOf(onOldCode, now.name);
    if (!old || old.foreignCode.length > 0) return [];
    if (sawTests) return turnedGreen(of, now, old).map((test) => test.name);
    return old.badExit && !now.badExit && old.machineFault !== 'killed' ? [now.name] : [];
  });
  return [...new Set(names)];
}

/** Unlike the old tests, this run guards nothing. So it leaves out the tests that only might use a changed file. */
function selectLikely(of: Comparison): Selection | undefined {
  const testFiles = testFilesOf([...of.base.runs, ...of.candidate.runs]);
  const isUnloaded = (path: string): boolean =>
    /^(node|python)$/.test(grammarOf(path)?.language.tracer ?? '') &&
    !isUsedIn(of.base, path) &&
    !isUsedIn(of.candidate, path);
  const helpers = of.testChanges.filter(
    ({ side, paths }) => side !== 'test' || !paths.every((path) => testFiles.has(path) || isUnloaded(path)),
  );
  const changed = of.testChanges.flatMap(({ paths }) => paths.filter((path) => testFiles.has(path)));
  return selectDiffering(of, helpers, changed);
}

/** Undefined where a whole run has to tell. */
function* findInSelection(of: Comparison, only: Selection, seen: Observation): Judging<string[] | undefined> {
  const names = namesTurnedGreen(of, seen);
  if (names.length === 0) {
    // A command may have broken off before the runner that has these files.
    const [ran, expected] = [testFilesOf(seen.runs), testFilesOf(of.candidate.runs)];
    return only.files?.every((file) => ran.has(file) || !expected.has(file)) ? [] : undefined;
  }
  // A test may fail only because the files before it were left out. It then fails on the new code too when run so.
  const alone = yield { what: 'the new code, some test files', side: 'candidate', only, goesOn: of.goesOn };
  const has = (status: TestResult['status'], name: string): boolean =>
    testsIn(alone, status).some((test) => test.name === name);
  return names.every((name) => has('passed', name) && !has('failed', name)) ? names : undefined;
}

/** The names of tests, or of checks where no tests were seen. Undefined where setup fails on the base's code. */
export function* findRedToGreen(of: Comparison): Judging<string[] | undefined> {
  const known = knownOnOldCode(of);
  const names = known ? namesTurnedGreen(of, known) : [];
  // A cached run may have been red by accident, as when an agent's own test run held a port.
  if (known && (!known.isCached || (names.length === 0 && !of.policy.demandsRedToGreen))) return names;
  const overlay = known ? undefined : of.testChanges.flatMap(({ redo }) => redo);
  const experiment = { what: ON_OLD_CODE, side: 'base', overlay, goesOn: true } as const;
  const only = known && names.length === 0 ? undefined : selectLikely(of);
  const selected =
    only && (yield* findInSelection(of, only, yield { ...experiment, what: `${ON_OLD_CODE}, some test files`, only }));
  if (selected && (selected.length > 0 || !of.policy.demandsRedToGreen)) return selected;
  const whole = yield known ? BASE_RUN : experiment;
  return whole.obstacle ? undefined : namesTurnedGreen(of, whole);
}
