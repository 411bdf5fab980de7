// Which tests a change can reach, by what earlier runs were seen to use. What is unknown reaches everything.
import { ANY, BROWSER, REMOTE, type Uses } from '../../checkouts/uses.ts';
import { type Inventory, mergeInventories, type TestResult } from '../../ecosystems/inventory.ts';
import { isSelectable } from '../../ecosystems/table.ts';
import { type CheckRun, type Observation, runOf, type Selection, testFilesOf, testsIn } from '../experiment.ts';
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

function reachingIn(run: CheckRun, paths: string[]): string[] {
  const users = new Map(Object.entries(run.uses ?? {}));
  const tests = testFilesOf([run]);
  if (users.has(BROWSER) || users.has(REMOTE)) return [...tests];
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
  if ([...direct].some(isProgram) || [...direct, ...throughAny].some(isShared)) return [...tests];
  // Hive does not see which data files a package's tests read, so a file without a known user may reach any package.
  const readers = paths.every((path) => users.has(path)) ? [] : testsIn({ runs: [run] }).filter((test) => test.package);
  const mayRead = new Set(readers.map(({ file }) => file));
  return [...tests].filter((file) => direct.has(file) || throughAny.has(file) || !users.has(file) || mayRead.has(file));
}

/** The test files that use one of these files, may use any, or were not watched. */
export function seenToReach({ runs }: Observation, paths: string[]): string[] {
  return paths.length === 0 ? [] : [...new Set(runs.flatMap((run) => reachingIn(run, paths)))];
}

/** Where only the bodies of functions changed, a test that loads their file and calls none of them is not reached. */
function callersIn(run: CheckRun, { path, changedBodies = [] }: CodeFile): string[] {
  const loaders = reachingIn(run, [path]);
  const calls = new Map(Object.entries(run.calls ?? {}));
  const functions = changedBodies.map((name) => `${path}#${name}`);
  const has = (user: string, wanted: string[]): boolean => wanted.some((each) => calls.get(user)?.includes(each));
  const mayCall = (user: string): boolean => has(user, [...functions, `${path}#`, ANY]);
  // Some test has to load the file, which may no longer compile.
  if (mayCall(ANY) || !loaders.some((file) => has(file, functions))) return loaders;
  return loaders.filter((file) => file === path || !calls.has(file) || mayCall(file));
}

/** As `seenToReach`, except that a file which nothing was seen to use may reach any test. */
export function mayReach(seen: Observation, paths: string[], code: CodeFile[]): string[] {
  if (!paths.every((path) => isUsedIn(seen, path))) return [...testFilesOf(seen.runs)];
  const inBodies = code.filter(({ path, changedBodies }) => changedBodies && paths.includes(path));
  const others = paths.filter((path) => !inBodies.some((file) => file.path === path));
  const callers = inBodies.flatMap((file) => seen.runs.flatMap((run) => callersIn(run, file)));
  return [...new Set([...seenToReach(seen, others), ...callers])];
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

function resultsIn({ tests, broken, cutShort }: Inventory, keeps: (file: string) => boolean): Inventory {
  const fits = ({ file }: { file: string }): boolean => keeps(file);
  return { tests: tests.filter(fits), broken: broken.filter(fits), cutShort: cutShort.filter(fits) };
}

function mergeUses(one: Uses = {}, other: Uses = {}): Uses {
  const merged = new Map(Object.entries(one));
  for (const [file, users] of Object.entries(other))
    merged.set(file, [...new Set([...(merged.get(file) ?? []), ...users])]);
  return Object.fromEntries(merged);
}

/** A run of some files, with the results of a whole run for all the others. */
export function completed(part: Observation, files: string[], whole: Observation): Observation {
  const runs = whole.runs.map((kept) => {
    const run = runOf(part, kept.name) ?? { ...kept, inventory: null, facts: [] };
    if (!kept.inventory) return run;
    const others = resultsIn(kept.inventory, (file) => !files.includes(file));
    const inventory = mergeInventories([
      others,
      ...(run.inventory ? [resultsIn(run.inventory, (file) => files.includes(file))] : []),
    ]);
    const [uses, calls] = [mergeUses(kept.uses, run.uses), mergeUses(kept.calls, run.calls)];
    return { ...kept, inventory, facts: run.facts, uses, calls, exitCode: run.exitCode };
  });
  return { runs, isDerived: true };
}
