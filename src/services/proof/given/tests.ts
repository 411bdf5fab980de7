// Runs the tests of a reviewer or an examiner on the candidate.
import { clip } from '../../../base/text/clip.ts';
import type { GivenTest } from '../../../core/schemas/finding.ts';
import { identityOf, type TestResult } from '../../ecosystems/inventory.ts';
import { isTestPath } from '../../source/names.ts';
import type { Edit } from '../../source/overlay.ts';
import type { Tree } from '../../source/tree.ts';
import { findChecks } from '../checks.ts';
import type { CheckContext } from '../context.ts';
import { type CheckRun, type Observation, runOf, testsIn } from '../experiment.ts';
import { failuresIn, failuresOf, passesIn } from '../judge/failures.ts';
import { Lab } from '../lab/lab.ts';
import { Memory } from '../lab/memory.ts';
import { type Commits, openTrees } from '../prove.ts';
import { refusePath } from './paths.ts';

/** Each may need a run of the checks of its own. */
export const MAX_GIVEN_TESTS = 10;
const MESSAGE_CHARACTERS = 3000;
/** For a runner of which only the exit code and the output are seen. */
const DID_NOT_LOAD =
  /\b(Syntax|Import|ModuleNotFound|Load|Parse) ?Error\b|Cannot find (module|package)|:\d+:\d+: (fatal )?error|undefined reference/i;

export type GivenResult =
  | { result: 'fails'; titles: string[]; output: string }
  | { result: 'passes'; names: string[] }
  /** `why` goes on from "Hive could not run it:". */
  | { result: 'not run'; why: string };

/** A candidate with the runs of its checks. It has none where the project has no check, or where setup fails. */
export interface TestedTree {
  context: CheckContext;
  lab: Lab;
  tree: Tree;
  seen: Observation;
}

/** After the tester, the runs come from its cache. */
export async function openTestedTree(context: CheckContext, commits: Commits): Promise<TestedTree> {
  const trees = await openTrees(context, commits);
  const checks = await findChecks(context.settings, trees.base, trees.candidate);
  const memory = await Memory.open(context, trees.candidate);
  const lab = new Lab(context, { trees, checks, code: [], policy: { excuses: 'none' }, memory });
  const seen =
    checks.length > 0
      ? await lab.observe({ what: 'the new code', side: 'candidate', mayBeCached: true, goesOn: true })
      : { runs: [] };
  return { context, lab, tree: trees.candidate, seen };
}

function notRun(why: string): GivenResult {
  return { result: 'not run', why: clip(why, MESSAGE_CHARACTERS) };
}

export function editOf({ path, content }: GivenTest): Edit {
  return { path, mode: content.startsWith('#!') ? '100755' : '100644', text: content };
}

/** A sentence says why the run tells nothing of these tests. */
async function runWith({ context, lab, seen: before }: TestedTree, tests: GivenTest[]): Promise<Observation | string> {
  const what = `the new code with ${tests.map(({ path }) => path).join(', ')}`;
  const goesOn = testsIn(before, 'failed').length > 0;
  const seen = await lab.observe({ what, side: 'candidate', overlay: tests.map(editOf), goesOn, confined: {} });
  if (seen.obstacle)
    return seen.obstacle.kind === 'setup' ? `setup fails with it.\n${seen.obstacle.message}` : seen.obstacle.message;
  if (seen.runs.some(({ foreignCode }) => foreignCode.length > 0)) return 'it loads code from outside the checkout.';
  const redIn = (each: Observation): boolean =>
    failuresIn(each, context.settings.knownFailures).some((failure) => passesIn(before, failure));
  if (!redIn(seen)) return seen;
  const control = await lab.observe({
    what: 'the new code, confined',
    side: 'candidate',
    goesOn,
    confined: { explains: true },
  });
  const line =
    control.runs.map(({ confined }) => confined?.allowingLine).find((each) => each !== 'confine: false') ??
    'confine: false';
  return redIn(control)
    ? `such tests run confined, and the project's own pass only outside. To allow what they need, write in hive.yaml: ${line}`
    : seen;
}

/** An old test whose name holds a time or a random value looks new, which only the number of tests tells. */
function addedTests({ seen, tree }: TestedTree, withTests: Observation): TestResult[] {
  const [before, after] = [testsIn(seen), testsIn(withTests)];
  const known = new Set(before.map(identityOf));
  const countIn = (tests: TestResult[], file: string): number => tests.filter((test) => test.file === file).length;
  return after.filter(
    (test) =>
      !known.has(identityOf(test)) &&
      !tree.files.has(test.file) &&
      (test.status === 'failed' || countIn(after, test.file) !== countIn(before, test.file)),
  );
}

function resultOf(tests: TestResult[]): GivenResult | undefined {
  const failed = tests.filter(({ status }) => status === 'failed');
  const output = failed.map(({ name, message = '' }) => `"${name}" fails.\n${message}`.trim()).join('\n');
  if (failed.length > 0)
    return { result: 'fails', titles: failed.map(({ title }) => title), output: clip(output, MESSAGE_CHARACTERS) };
  // node:test takes a file without any test for one that passes.
  const names = tests.flatMap(({ status, name, file }) => (status === 'passed' && name !== file ? name : []));
  return names.length > 0 ? { result: 'passes', names } : undefined;
}

/** Whether a check that tells of no single test went red for a test's sake, and not as a linter or a compiler would. */
function failsByExitCode({ seen }: TestedTree, { path }: GivenTest, run: CheckRun): boolean {
  const runsTests = seen.runs.length === 1 || /test|spec/i.test(`${run.name} ${run.command}`);
  const isBlind = testsIn(seen).length === 0 && !run.inventory;
  return isBlind && runsTests && isTestPath(path) && !run.machineFault && !DID_NOT_LOAD.test(run.output);
}

async function tryAlone(tested: TestedTree, test: GivenTest): Promise<GivenResult> {
  const seen = await runWith(tested, [test]);
  if (typeof seen === 'string') return notRun(seen);
  const result = resultOf(addedTests(tested, seen));
  if (result) return result;
  const red = seen.runs.find((run) => {
    const before = runOf(tested.seen, run.name);
    return before && failuresOf(run, []).length > failuresOf(before, []).length;
  });
  if (!red) return notRun('no check was seen to run a test in it.');
  if (red.machineFault === 'killed') return notRun('the check did not end with it.');
  const fresh = failuresOf(red, tested.context.settings.knownFailures);
  const output = clip(fresh.map(({ message }) => message).join('\n'), MESSAGE_CHARACTERS);
  if (failsByExitCode(tested, test, red)) return { result: 'fails', titles: [], output };
  return notRun(`it does not load, or the check stops before it.\n${output}`);
}

/** One run serves for all the files that the runner names, provided that their paths differ. */
async function tryTogether(tested: TestedTree, tests: GivenTest[]): Promise<Map<GivenTest, GivenResult | undefined>> {
  const distinct = tests.filter((test) => tests.find(({ path }) => path === test.path) === test);
  const namesFiles = testsIn(tested.seen).some(({ file }) => tested.tree.files.has(file));
  const seen = distinct.length > 1 && namesFiles ? await runWith(tested, distinct) : '';
  const added = typeof seen === 'string' ? [] : addedTests(tested, seen);
  return new Map(distinct.map((test) => [test, resultOf(added.filter(({ file }) => file === test.path))]));
}

/** What became of each test, in order. Nothing is committed. */
export async function tryTests(tested: TestedTree, tests: GivenTest[]): Promise<GivenResult[]> {
  const refusals = await Promise.all(
    tests.map((test, index) => {
      if (tested.seen.runs.length === 0) return 'the project has no check to run';
      if (index >= MAX_GIVEN_TESTS) return `only the first ${MAX_GIVEN_TESTS} tests are tried`;
      return refusePath(tested.context.root, test.path, tested.tree);
    }),
  );
  const together = await tryTogether(
    tested,
    tests.filter((_, index) => !refusals[index]),
  );
  const results: GivenResult[] = [];
  for (const [index, test] of tests.entries()) {
    const refusal = refusals[index];
    results.push(refusal ? notRun(`${refusal}.`) : (together.get(test) ?? (await tryAlone(tested, test))));
  }
  return results;
}
