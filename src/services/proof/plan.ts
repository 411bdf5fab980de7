// Which runs of the candidate a change calls for.
import { count } from '../../base/text/count.ts';
import { listNames } from '../../base/text/names.ts';
import { hintOf } from '../source/names.ts';
import { type Experiment, type Selection, testFilesOf } from './experiment.ts';
import { expectsFailures } from './judge/candidate.ts';
import type { Case } from './judge/comparison.ts';
import { codeOf } from './judge/depth.ts';
import { failuresIn } from './judge/failures.ts';
import {
  idleAmong,
  isUsedIn,
  seenToReach,
  selectFewFiles,
  selectFiles,
  testsReached,
  wholeFiles,
} from './judge/selection.ts';

export interface Plan {
  /** The tests that are likeliest to fail, which can refuse the change early. */
  first?: Experiment;
  /** The tests that the change can reach. Under a quick policy they run in place of the whole suite. */
  quick?: Experiment;
  whole: Experiment;
}

function changedTestFiles({ roles, testFiles, survey }: Case): string[] {
  const isNewTest = (path: string): boolean =>
    !survey.files.base.has(path) &&
    (hintOf(path, survey.files.candidate) === 'test' || survey.declared.some(({ after }) => after === path));
  return roles
    .filter(({ path, role }) => role === 'test' && (testFiles.has(path) || isNewTest(path)))
    .map(({ path }) => path);
}

/** Undefined where that is not known. */
function selectReached(of: Case): Selection | undefined {
  const { roles, survey, base } = of;
  if (testFilesOf(base.runs).size === 0 || roles.some(({ role }) => role === 'gate')) return undefined;
  const tests = changedTestFiles(of);
  // A new file is reached through the changed file that imports it.
  const imported = survey.paths.filter(({ isImportedByChange }) => isImportedByChange).map(({ path }) => path);
  const isHarmless = ({ path, role }: Case['roles'][number]): boolean =>
    role === 'docs' || tests.includes(path) || imported.includes(path);
  const paths = roles.filter((each) => isUsedIn(base, each.path) || !isHarmless(each)).map(({ path }) => path);
  const red = failuresIn(base, survey.knownFailures).flatMap(({ file, name, cause }) =>
    file ? { file, tests: cause === 'test' && name !== file ? [name] : [] } : [],
  );
  // A test that lists a folder meets the files that come and go there.
  const appeared = roles.filter(({ path }) => survey.files.base.has(path) !== survey.files.candidate.has(path));
  const folders = appeared.flatMap(({ path }) => [
    './',
    ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
  ]);
  const listed = [...new Set(folders)].filter((folder) => isUsedIn(base, folder));
  // A test whose reads Hive cannot see may use the docs, as Rust's doctests use a README.
  const docs = roles.filter(({ role }) => role === 'docs').map(({ path }) => path);
  const reached = [
    ...testsReached(base, [...paths, ...listed], survey.code),
    ...wholeFiles(seenToReach(base, docs)),
    ...red,
  ];
  const files = reached.map(({ file }) => file);
  const only = selectFiles(base, [...tests, ...files]);
  const idle = idleAmong(base, [...reached, ...wholeFiles(tests)]);
  if (only && idle.length > 0) return { ...only, idle };
  return new Set(files).size < testFilesOf(base.runs).size ? only : undefined;
}

/** `lastFailed` are the test files that failed in the last proof. */
export function plan(of: Case, lastFailed: string[]): Plan {
  const { survey, policy, roles, base } = of;
  const mayBeCode = new Set(roles.filter(({ role }) => role === 'code' || role === 'docs').map(({ path }) => path));
  const trace = policy.verdictOnly ? [] : survey.code.map(({ path }) => path).filter((path) => mayBeCode.has(path));
  const whole: Experiment = { what: 'the new code', side: 'candidate', trace, goesOn: expectsFailures(of) };
  const reached = policy.isQuick ? selectReached(of) : undefined;
  if (reached) {
    const withoutTests = base.runs.filter(({ inventory }) => !inventory).map(({ name }) => name);
    const isDeleted = (file: string): boolean => survey.files.base.has(file) && !survey.files.candidate.has(file);
    const checks = reached.files?.every(isDeleted) ? withoutTests : undefined;
    return {
      whole,
      quick: { ...whole, what: 'the new code, the tests that reach it', only: reached, checks, keepsLinters: true },
    };
  }
  const likely = [...changedTestFiles(of), ...lastFailed].filter((file) => survey.files.candidate.has(file));
  // Only a test that passed on the base can refuse a change in a short run.
  const only =
    !policy.verdictOnly && likely.some((file) => testFilesOf(base.runs).has(file))
      ? selectFewFiles(base, likely)
      : undefined;
  return {
    whole,
    first: only && { what: 'the new code, some test files', side: 'candidate', only, goesOn: whole.goesOn },
  };
}

/** What `hive check --explain` shows. The judge may leave a later step out, or repeat one that fails. */
export function describePlan(of: Case, { first, quick }: Plan): string[] {
  const { survey, base, testChanges } = of;
  if (survey.checks.length === 0) return ['No check runs: the project has none for this change.'];
  const code = codeOf(of).filter(({ lines }) => lines.length > 0);
  const lines = code.reduce((sum, file) => sum + file.lines.length, 0);
  const mutants = Math.min(
    survey.mutation.limit,
    code.reduce((sum, { faults }) => sum + faults.length, 0),
  );
  const steps: [unknown, string][] = [
    [true, `Checks: ${survey.checks.map(({ run }) => run).join('; ')}`],
    [survey.checksNotDue.length, `Left out, since none of their paths changed: ${listNames(survey.checksNotDue)}`],
    [
      !survey.isNewProject,
      base.isCached ? "Take the base's results from an earlier run." : 'Run all tests on the base.',
    ],
    [first, `Run ${listNames(first?.only?.files ?? [])} first on the new code.`],
    [
      true,
      quick
        ? `Run the tests that reach the change: ${listNames(quick.only?.files ?? []) || 'none'}.`
        : 'Run all tests on the new code.',
    ],
    [
      quick?.only?.idle,
      `Leave out ${count(quick?.only?.idle?.length ?? 0, 'test')} there, which call no changed function.`,
    ],
    [
      testChanges.length,
      `Run the base's version of ${listNames(testChanges.map(({ file }) => file))} over the new code, and the new version over the base's code.`,
    ],
    [lines, `See which of ${lines} changed lines of code the tests run.`],
    [mutants, `Put up to ${mutants} small faults into those lines, each in a confined run.`],
  ];
  return steps.flatMap(([applies, sentence]) => (applies ? sentence : []));
}
