import type { Inventory, TestResult } from './inventory.ts';
import type { CheckLocation } from './location.ts';
import type { Member } from './workspace.ts';

/** What Hive asks of the runners in one run. Paths are absolute. */
interface RunnerOrders {
  /** Whether the runner should exit with 0 after failed tests, so that the rest of the command is run too. */
  continueAfterFailures: boolean;
  /** Whether the runner may leave out the tests after the first that fails. */
  stopAtFailure: boolean;
  /** The runner may leave out all other test files. */
  onlyFiles?: string[];
  /** The same for a runner that names a test's package and not its file. */
  onlyPackages?: string[];
  /** The runner may leave out all other tests. */
  onlyTests?: Pick<TestResult, 'name' | 'title'>[];
  /** The runner may leave out these tests. */
  idleTests?: Pick<TestResult, 'file' | 'name'>[];
  /** A linter in the same command has nothing to add to this run. */
  skipsLinters?: boolean;
}

/** One run of a check, as a runner's module sees it. */
export interface RunRequest extends RunnerOrders {
  location: CheckLocation;
  command: string;
  /** The check's environment before any watcher is added. */
  env: NodeJS.ProcessEnv;
  /** A copy of the folder `injected`, made for this run. */
  watchFolder: string;
  /** An empty folder for what this runner's watcher writes. */
  records: string;
}

/** A stand-in for a program on the PATH. See injected/shim.sh. */
export interface Shim {
  program: string;
  /** A Node script that gets the calls which may run tests. */
  testWrapper?: string;
  /** The text by which the arguments of such a call are known. If it is empty, every call is one. */
  testWord?: string;
  /** Put back into NODE_OPTIONS where a script has replaced that variable. */
  nodeOptions?: string;
}

export interface Results {
  /** One for each time that the runner was seen to run. */
  inventories: Inventory[];
  /** True where the runner could not be told to continue after failures. */
  failuresSetExitCode?: boolean;
  /** True where the runner obeys `onlyFiles`, whether or not it was given any. */
  selectsFiles?: boolean;
  /** True where the runner gives each test file a process, or a set of modules, of its own. */
  isolatesFiles?: boolean;
  /** Set by a runner that built several packages, and whose tests Hive cannot watch. */
  members?: Member[];
}

/** How a runner is made to tell of each test in one run, and how that is read afterwards. */
export interface Watcher {
  /** By variable, text to put before its value. The first runner that starts takes all of these out again. */
  prepend?: Record<string, string>;
  shims?: Shim[];
  /** Put after the check's command. */
  addedArguments?: string[];
  read(): Promise<Results>;
}

/** A test runner that Hive can read. Every runner is attached to every check, since any script may start it. */
export interface Runner {
  /** Names the folder of its records. */
  name: string;
  attach(request: RunRequest): Watcher | Promise<Watcher>;
}

/** What injected code finds in settings.json. */
export interface WatchSettings extends RunnerOrders {
  added: Record<string, string>;
}

/** The variables for one run of a check, and a way to learn afterwards what it did. */
export interface Watch {
  env: NodeJS.ProcessEnv;
  addedArguments?: string[];
  read(): Promise<Results>;
}
