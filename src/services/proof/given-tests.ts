// Runs the tests of a reviewer or an examiner on the candidate.

import { clip } from '../../base/text/clip.ts';
import { SetupError } from '../../core/errors.ts';
import type { GivenTest } from '../../core/schemas/finding.ts';
import { checksOf } from '../ecosystems/detect.ts';
import { identityOf, type TestResult } from '../ecosystems/inventory.ts';
import { isTestPath } from '../source/names.ts';
import { type Edit, overlay } from '../source/overlay.ts';
import { openTree, type Tree } from '../source/tree.ts';
import { baselineOf } from './baseline.ts';
import { type Check, type CheckRun, listChecks } from './check.ts';
import type { CheckContext } from './context.ts';
import { failuresOf } from './failures.ts';
import { refusePath } from './given-paths.ts';
import { orSetupError, runChecks, withTimeoutsAsKills } from './run-checks.ts';

/** Each may need a run of the checks of its own. */
export const MAX_GIVEN_TESTS = 10;
const MESSAGE_CHARACTERS = 3000;
/** For a runner of which only the exit code and the output are seen. */
const DID_NOT_LOAD =
  /\b(Syntax|Import|ModuleNotFound|Load|Parse) ?Error\b|Cannot find (module|package)|:\d+:\d+: (fatal )?error|undefined reference/i;

export type Trial =
  | { result: 'fails'; titles: string[]; output: string }
  | { result: 'passes'; names: string[] }
  /** `why` goes on from "Hive could not run it:". */
  | { result: 'not run'; why: string };

/** A candidate with the runs of its checks. */
export interface Bench {
  context: CheckContext;
  checks: Check[];
  tree: Tree;
  runs: CheckRun[];
}

/** After the tester, the runs come from its cache. */
export async function openBench(context: CheckContext, base: string, candidate: string): Promise<Bench> {
  const tree = await openTree(context.root, candidate);
  const inherited = listChecks(context.settings.checks ?? (await checksOf(await openTree(context.root, base))));
  const checks = inherited.length > 0 || context.settings.checks ? inherited : listChecks(await checksOf(tree));
  return { context, checks, tree, runs: checks.length > 0 ? (await baselineOf(context, checks, tree)).runs : [] };
}

export function testsIn(runs: CheckRun[]): TestResult[] {
  return runs.flatMap((run) => run.inventory?.tests ?? []);
}

function notRun(why: string): Trial {
  return { result: 'not run', why: clip(why, MESSAGE_CHARACTERS) };
}

export function editOf({ path, content }: GivenTest): Edit {
  return { path, mode: content.startsWith('#!') ? '100755' : '100644', text: content };
}

async function runWith({ context, checks, tree }: Bench, tests: GivenTest[]): Promise<CheckRun[] | SetupError> {
  const edits = tests.map(editOf);
  const what = `the new code with ${tests.map(({ path }) => path).join(', ')}`;
  return orSetupError(runChecks(withTimeoutsAsKills(context), checks, await overlay(context, tree, edits), what));
}

/** An old test whose name holds a time or a random value looks new, which only the number of tests tells. */
function addedTests(bench: Bench, runs: CheckRun[]): TestResult[] {
  const [before, after] = [testsIn(bench.runs), testsIn(runs)];
  const known = new Set(before.map(identityOf));
  const countIn = (tests: TestResult[], file: string): number => tests.filter((test) => test.file === file).length;
  return after.filter(
    (test) =>
      !known.has(identityOf(test)) &&
      !bench.tree.files.has(test.file) &&
      (test.status === 'failed' || countIn(after, test.file) !== countIn(before, test.file)),
  );
}

function trialOf(tests: TestResult[]): Trial | undefined {
  const failed = tests.filter(({ status }) => status === 'failed');
  const output = failed.map(({ name, message = '' }) => `"${name}" fails.\n${message}`.trim()).join('\n');
  if (failed.length > 0)
    return { result: 'fails', titles: failed.map(({ title }) => title), output: clip(output, MESSAGE_CHARACTERS) };
  // node:test takes a file without any test for one that passes.
  const names = tests.flatMap(({ status, name, file }) => (status === 'passed' && name !== file ? name : []));
  return names.length > 0 ? { result: 'passes', names } : undefined;
}

/** Whether a check that tells of no single test went red for a test's sake, and not as a linter or a compiler would. */
function failsByExitCode(bench: Bench, { path }: GivenTest, run: CheckRun): boolean {
  const runsTests = bench.checks.length === 1 || /test|spec/i.test(`${run.name} ${run.command}`);
  const isBlind = testsIn(bench.runs).length === 0 && !run.inventory;
  return isBlind && runsTests && isTestPath(path) && !run.machineFault && !DID_NOT_LOAD.test(run.output);
}

async function tryAlone(bench: Bench, test: GivenTest): Promise<Trial> {
  const runs = await runWith(bench, [test]);
  if (runs instanceof SetupError) return notRun(`setup fails with it.\n${runs.message}`);
  if (runs.some(({ foreignCode }) => foreignCode.length > 0)) return notRun('it loads code from outside the checkout.');
  const trial = trialOf(addedTests(bench, runs));
  if (trial) return trial;
  const red = runs.find((run, index) => {
    const before = bench.runs[index];
    return before && failuresOf(run, []).length > failuresOf(before, []).length;
  });
  if (!red) return notRun('no check was seen to run a test in it.');
  if (red.machineFault === 'killed') return notRun('the check did not end with it.');
  const fresh = failuresOf(red, bench.context.settings.knownFailures);
  const output = clip(fresh.map(({ message }) => message).join('\n'), MESSAGE_CHARACTERS);
  if (failsByExitCode(bench, test, red)) return { result: 'fails', titles: [], output };
  return notRun(`it does not load, or the check stops before it.\n${output}`);
}

/** One run serves for all the files that the runner names, provided that their paths differ. */
async function tryTogether(bench: Bench, tests: GivenTest[]): Promise<Map<GivenTest, Trial | undefined>> {
  const distinct = tests.filter((test) => tests.find(({ path }) => path === test.path) === test);
  const namesFiles = testsIn(bench.runs).some(({ file }) => bench.tree.files.has(file));
  const runs = distinct.length > 1 && namesFiles ? await runWith(bench, distinct) : [];
  const isSound = !(runs instanceof SetupError) && runs.every(({ foreignCode }) => foreignCode.length === 0);
  const added = isSound ? addedTests(bench, runs) : [];
  return new Map(distinct.map((test) => [test, trialOf(added.filter(({ file }) => file === test.path))]));
}

/** What became of each test, in order. Nothing is committed. */
export async function tryTests(bench: Bench, tests: GivenTest[]): Promise<Trial[]> {
  const refusals = await Promise.all(
    tests.map((test, index) => {
      if (bench.checks.length === 0) return 'the project has no check to run';
      if (index >= MAX_GIVEN_TESTS) return `only the first ${MAX_GIVEN_TESTS} tests are tried`;
      return refusePath(bench.context.root, test.path, bench.tree);
    }),
  );
  const together = await tryTogether(
    bench,
    tests.filter((_, index) => !refusals[index]),
  );
  const trials: Trial[] = [];
  for (const [index, test] of tests.entries()) {
    const refusal = refusals[index];
    trials.push(refusal ? notRun(`${refusal}.`) : (together.get(test) ?? (await tryAlone(bench, test))));
  }
  return trials;
}
