// Which tests a change can reach, by what earlier runs were seen to use. What is unknown reaches everything.
import { type Caller, testsOf } from '../../checkouts/calls.ts';
import { ANY, BROWSER, REMOTE } from '../../checkouts/uses.ts';
import { identityOf, type TestResult } from '../../ecosystems/inventory.ts';
import { isSelectable } from '../../ecosystems/table.ts';
import { type CheckRun, type Observation, type Selection, testFilesOf, testsIn } from '../experiment.ts';
import type { CodeFile } from '../survey/changed-code.ts';
import type { CheckFailure } from './failures.ts';

/** With fewer test files, a run of some saves too little to pay for itself. */
const FEWEST_FILES = 4;
/** The names of selected tests go into a command line. */
const MOST_TESTS = 50;

export function isUsedIn({ runs }: Observation, path: string): boolean {
  return runs.some(({ uses = {} }) => Object.hasOwn(uses, path));
}

/** In a browser, a container or on another machine, no tracer follows the code and no mark can be left. */
export function mayRunUnseen(seen: Observation, { tracer }: CodeFile): boolean {
  return isUsedIn(seen, REMOTE) || (tracer === 'node' && isUsedIn(seen, BROWSER));
}

/** Undefined where any test may be reached. */
function knownToReach(run: CheckRun, paths: string[]): string[] | undefined {
  const users = new Map(Object.entries(run.uses ?? {}));
  const tests = testFilesOf([run]);
  if (users.has(BROWSER) || users.has(REMOTE)) return undefined;
  const walk = (starts: string[]): Set<string> => {
    const reached = new Set(starts.filter((path) => users.has(path)));
    for (const path of reached)
      for (const user of users.get(path) ?? []) if (user !== ANY) reached.add(user.replace(/^~/, ''));
    return reached;
  };
  const isShared = (path: string): boolean => !tests.has(path) && Boolean(users.get(path)?.includes(ANY));
  // A program of its own, such as a server, may serve any test.
  const isProgram = (path: string): boolean =>
    !tests.has(path) && (!users.get(path)?.length || Boolean(users.get(path)?.includes(`~${path}`)));
  const [direct, throughAny] = [walk(paths), walk([ANY])];
  if ([...direct].some(isProgram) || [...direct, ...throughAny].some(isShared)) return undefined;
  // Hive does not see which data files a package's tests read, so a file without a known user may reach any package.
  const readers = paths.every((path) => users.has(path)) ? [] : testsIn({ runs: [run] }).filter((test) => test.package);
  const mayRead = new Set(readers.map(({ file }) => file));
  return [...tests].filter((file) => direct.has(file) || throughAny.has(file) || !users.has(file) || mayRead.has(file));
}

/** The test files that use one of these files, may use any, or were not watched. */
export function seenToReach({ runs }: Observation, paths: string[]): string[] {
  return paths.length === 0
    ? []
    : [...new Set(runs.flatMap((run) => knownToReach(run, paths) ?? [...testFilesOf([run])]))];
}

/** Tests of one file that a change may reach. Without names, that is all of them. */
export type Reached = Pick<Caller, 'file' | 'tests'>;

export function wholeFiles(files: Iterable<string>): Reached[] {
  return [...files].map((file) => ({ file, tests: [] }));
}

/** The caller with the fewest calls among those that call into a file, if there is one. */
function fewestCalling(callers: Caller[], path: string): Caller[] {
  const isInFile = (called: string): boolean => called.startsWith(`${path}#`) && called !== `${path}#`;
  return callers
    .filter(({ file, calls }) => file !== ANY && calls.some(isInFile))
    .sort((one, other) => one.calls.length - other.calls.length)
    .slice(0, 1);
}

/** Where only the bodies of functions changed, a test that loads their file and calls none of them is not reached. */
function callersIn(run: CheckRun, code: CodeFile): Reached[] {
  const { path, changedBodies = [], tracer } = code;
  const known = knownToReach(run, [path]);
  const loaders = new Set(known ?? testFilesOf([run]));
  const callers = (run.callers ?? []).filter(({ file }) => file === ANY || loaders.has(file));
  const functions = changedBodies.map((name) => `${path}#${name}`);
  const signs = new Set([...functions, `${path}#`, ANY]);
  const calling = callers.filter(({ calls }) => calls.some((called) => signs.has(called)));
  const called = functions.filter((name) => calling.some(({ calls }) => calls.includes(name)));
  // In Node, calls are seen only in a test's own process, and a function that nobody calls may have got another name
  // from a compiler.
  const isClear =
    tracer === 'node' ? known && called.length === functions.length : !mayRunUnseen({ runs: [run] }, code);
  // Some test has to load the file, which may no longer compile.
  const loading = called.length > 0 ? [] : fewestCalling(callers, path);
  if (!isClear || called.length + loading.length === 0 || calling.some(({ file }) => file === ANY))
    return wholeFiles(loaders);
  const watched = new Set(
    callers.filter(({ calls }) => tracer !== 'node' || calls.includes(`${path}#<module>`)).map(({ file }) => file),
  );
  return [...wholeFiles([...loaders].filter((file) => file === path || !watched.has(file))), ...calling, ...loading];
}

/** Unlike in `seenToReach`, a file that nothing was seen to use may reach any test. */
export function testsReached(seen: Observation, paths: string[], code: CodeFile[]): Reached[] {
  if (!paths.every((path) => isUsedIn(seen, path))) return wholeFiles(testFilesOf(seen.runs));
  const inBodies = code.filter(({ path, changedBodies }) => changedBodies && paths.includes(path));
  const others = paths.filter((path) => !inBodies.some((file) => file.path === path));
  const callers = inBodies.flatMap((file) => seen.runs.flatMap((run) => callersIn(run, file)));
  return [...wholeFiles(seenToReach(seen, others)), ...callers];
}

/** The files of `testsReached`. */
export function mayReach(seen: Observation, paths: string[], code: CodeFile[]): string[] {
  return [...new Set(testsReached(seen, paths, code).map(({ file }) => file))];
}

/** The tests that were watched and are not reached, although others in their files are. */
export function idleAmong(seen: Observation, reached: Reached[]): NonNullable<Selection['idle']> {
  const inParts = new Set(reached.map(({ file }) => file));
  for (const { file, tests } of reached) if (tests.length === 0) inParts.delete(file);
  const idle = new Set(seen.runs.flatMap(({ callers = [] }) => callers.flatMap(testsOf)));
  for (const test of reached.flatMap(testsOf)) idle.delete(test);
  return testsIn(seen)
    .filter((test) => inParts.has(test.file) && idle.has(identityOf(test)))
    .map(({ file, name }) => ({ file, name }));
}

/** Undefined where the runners cannot take just these files. */
export function selectFiles(whole: Observation, files: string[]): Selection | undefined {
  const canSelect = whole.runs.every((run) => run.selectsFiles || !run.inventory?.tests.length);
  const [wanted, tests] = [new Set(files), testsIn(whole)];
  // A file that a runner cannot take alone may still run with all others of its package.
  const split = new Set(tests.filter(({ file }) => !wanted.has(file)).map((test) => test.package));
  const inPackages = new Set(tests.filter((test) => test.package && !split.has(test.package)).map(({ file }) => file));
  const isTaken = (file: string): boolean => isSelectable(file) || inPackages.has(file);
  return canSelect && files.every(isTaken) ? { files: [...wanted].sort() } : undefined;
}

/** For a run that only saves time if it is much shorter than the whole. */
export function selectFewFiles(whole: Observation, files: string[]): Selection | undefined {
  const { size } = testFilesOf(whole.runs);
  const tests = testsIn(whole);
  const isFew =
    new Set(files).size <= size / 2 && tests.filter(({ file }) => files.includes(file)).length <= tests.length / 2;
  return size >= FEWEST_FILES && isFew ? selectFiles(whole, files) : undefined;
}

/** Undefined for no tests and for too many. */
export function selectTests(whole: Observation, tests: TestResult[]): Selection | undefined {
  if (tests.length === 0 || tests.length > MOST_TESTS) return undefined;
  const { files } =
    selectFiles(
      whole,
      tests.map(({ file }) => file),
    ) ?? {};
  return files && { files, tests: tests.map(({ name, title }) => ({ name, title })) };
}

/** Selects the failed tests for another run. Undefined where a failure belongs to no file, such as a bare exit code. */
export function selectFailures(whole: Observation, failures: CheckFailure[]): Selection | undefined {
  if (failures.some(({ file }) => !file)) return undefined;
  const files = selectFiles(
    whole,
    failures.map(({ file }) => file),
  )?.files;
  const areTests = failures.every(({ cause, name, file }) => cause === 'test' && name !== file);
  const tests =
    areTests && failures.length <= MOST_TESTS ? failures.map(({ name, title }) => ({ name, title })) : undefined;
  return files || tests ? { files, tests } : undefined;
}
