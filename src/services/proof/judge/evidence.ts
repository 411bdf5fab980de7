// What a green comparison shows and leaves open, apart from its depth.
import { listNames } from '../../../base/text/names.ts';
import type { CheckSummary, Evidence } from '../../../core/schemas/evidence.ts';
import { testsWith } from '../../ecosystems/inventory.ts';
import { ecosystemOfSource } from '../../ecosystems/table.ts';
import { hintOf, isTestPath } from '../../source/names.ts';
import { type CheckRun, type Observation, runOf, testFilesOf, testsIn } from '../experiment.ts';
import type { Green } from './candidate.ts';
import type { Comparison } from './comparison.ts';
import { isKnown } from './known.ts';
import { isUsedIn } from './selection.ts';

const MAX_NAMED = 10;

function summarise(
  { survey }: Comparison,
  { name, command, exitCode, inventory, isFlaky }: CheckRun,
  green: Green,
): CheckSummary {
  const [passed, failed, skipped] = (['passed', 'failed', 'skipped'] as const).map((status) =>
    testsWith(inventory, status),
  );
  const retried = [
    ...(passed ?? []).filter(({ flaky }) => flaky),
    ...green.flaky.filter(({ check }) => check === name),
  ];
  return {
    name,
    command,
    exitCode,
    counts: inventory && { passed: passed?.length ?? 0, failed: failed?.length ?? 0, skipped: skipped?.length ?? 0 },
    knownFailures: (failed ?? []).filter((test) => isKnown(test, survey.knownFailures)).map((test) => test.name),
    flaky: [...new Set([...retried.map((test) => test.name), ...(isFlaky ? [name] : [])])],
  };
}

function describeRun({ base }: Comparison, { name, exitCode, inventory }: CheckRun, { oldFailures }: Green): string[] {
  if (oldFailures.some(({ check, file }) => check === name && !file))
    return [`The check "${name}" failed before too, so it proves nothing.`];
  const sentences: [boolean | undefined, string][] = [
    [!inventory, `Only the exit code of the check "${name}" was seen, not which tests it ran.`],
    [inventory?.tests.every((test) => test.status === 'skipped'), `The check "${name}" ran no tests.`],
    [
      exitCode !== 0,
      `The check "${name}" stopped at its known failures, so any later step of its command did not run.`,
    ],
    [
      runOf(base, name)?.machineFault === 'killed',
      `The check "${name}" was killed on the base, so not all of the base's tests were seen.`,
    ],
  ];
  return sentences.flatMap(([applies, sentence]) => (applies ? [sentence] : []));
}

/** The tests that the change adds and that no check runs. */
function describeIdleTests({ base, candidate, survey, roles }: Comparison): string[] {
  const tests = testsIn(candidate);
  const known = new Set(
    [...testsIn(base), ...tests.filter(({ status }) => status !== 'skipped')].map(({ name }) => name),
  );
  // A base that came to no test, as when its linter failed first, does not show which are old.
  const mayBeNew =
    testsIn(base).length > 0 ? tests : tests.filter(({ file }) => roles.some(({ path }) => path === file));
  const skipped = [...new Set(mayBeNew.flatMap(({ name }) => (known.has(name) ? [] : name)))];
  const seen = testFilesOf(candidate.runs);
  const namesFiles = [...seen].some((file) => survey.files.candidate.has(file));
  const uncollected = survey.declared.flatMap(({ after = '', hasTests }) => {
    const isTest = roles.some(({ path, role }) => path === after && role === 'test');
    return hasTests && isTest && namesFiles && !after.endsWith('.go') && !seen.has(after) && !isUsedIn(candidate, after)
      ? after
      : [];
  });
  return [
    ...skipped.slice(0, MAX_NAMED).map((name) => `The new test "${name}" is skipped.`),
    ...(skipped.length > MAX_NAMED ? [`${skipped.length - MAX_NAMED} more new tests are skipped.`] : []),
    ...(uncollected.length > 0 ? [`No check was seen to run the tests in ${listNames(uncollected)}.`] : []),
  ];
}

/** Whether the runners ran no test, or a detected check ran none of the test files that the project has. */
function ranNoTest({ candidate, survey }: Comparison): boolean {
  if (candidate.runs.some(({ inventory }) => inventory))
    return testsIn(candidate).every(({ status }) => status === 'skipped');
  // Hive sees which files Node and Python load, and would have seen a runner elsewhere. Tests in C often need none.
  function isWatchedTest(path: string): boolean {
    const ecosystem = ecosystemOfSource(path);
    if (!ecosystem || ecosystem.isLastResort) return false;
    return ecosystem.language ? hintOf(path, survey.files.candidate) === 'test' : isTestPath(path);
  }
  const declared = survey.areChecksDetected ? [...survey.files.candidate].filter(isWatchedTest) : [];
  return declared.length > 0 && !declared.some((path) => isUsedIn(candidate, path));
}

/** The files in which an old test reads differently now, or has lost some of its data or its helpers. */
function editedTests({ survey, testChanges }: Comparison): string[] {
  return survey.declared.flatMap(({ after, old, restGrew, hasTests }) => {
    const change = testChanges.find(({ file, side }) => file === after && side === 'test');
    const isEdited = old.some(({ fate }) => fate !== 'same') || (hasTests && !restGrew && !change?.isPart);
    return change && isEdited ? change.file : [];
  });
}

/** `ran` is the part of the candidate's tests that this proof ran. */
export function gatherEvidence(
  of: Comparison,
  green: Green,
  ran: Observation,
): Omit<Evidence, 'redToGreen' | 'testChanges'> {
  const { candidate, survey } = of;
  const checks = candidate.runs.map((run) =>
    summarise(of, runOf(ran, run.name) ?? { ...run, inventory: { tests: [], broken: [], cutShort: [] } }, green),
  );
  const count = (seen: Observation): number => testsIn(seen).filter(({ status }) => status !== 'skipped').length;
  const tests = { ran: count(ran), of: count(candidate) };
  const outside = survey.outsideProjects;
  return {
    checks,
    ...(candidate.runs.some(({ inventory }) => inventory) && { tests }),
    ...(ranNoTest(of) && { ranNoTest: true }),
    oldFailures: [...new Set(green.oldFailures.map(({ name }) => name))],
    flaky: [...new Set(checks.flatMap(({ flaky }) => flaky))],
    editedTests: editedTests(of),
    notChecked: [
      ...candidate.runs.flatMap((run) => describeRun(of, run, green)),
      ...describeIdleTests(of),
      ...(outside.length > 0 ? [`No check was found for these changed files: ${listNames(outside)}.`] : []),
    ],
  };
}
