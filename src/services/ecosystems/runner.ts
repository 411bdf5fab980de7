import type { Inventory } from './inventory.ts';
import type { CheckLocation } from './location.ts';

/** One run of a check, as a runner's module sees it. */
export interface RunRequest {
  location: CheckLocation;
  command: string;
  /** The check's environment before any watcher is added. */
  env: NodeJS.ProcessEnv;
  /** A copy of the folder `injected`, made for this run. */
  watchFolder: string;
  /** An empty folder for what this runner's watcher writes. */
  records: string;
  /** Whether the runner should exit with 0 after failed tests, so that the rest of the command is run too. */
  continueAfterFailures: boolean;
  /** Whether the runner may leave out the tests after the first that fails. */
  stopAtFailure: boolean;
  /** Absolute paths. The runner may leave out all other test files. */
  onlyFiles?: string[];
}

/** A stand-in for a program on the PATH. See injected/shim.sh. */
export interface Shim {
  program: string;
  /** A Node script that gets the calls which may run tests. */
  testWrapper?: string;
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
}

/** How a runner is made to tell of each test in one run, and how that is read afterwards. */
export interface Watcher {
  /** By variable, text to put before its value. The first runner that starts takes all of these out again. */
  prepend?: Record<string, string>;
  shims?: Shim[];
  read(): Promise<Results>;
}

/** A test runner that Hive can read. Every runner is attached to every check, since any script may start it. */
export interface Runner {
  /** Names the folder of its records. */
  name: string;
  attach(request: RunRequest): Watcher | Promise<Watcher>;
}

/** What injected code finds in settings.json. */
export interface WatchSettings {
  added: Record<string, string>;
  onlyFiles?: string[];
  stopAtFailure: boolean;
  continueAfterFailures: boolean;
}

/** The variables for one run of a check, and a way to learn afterwards what it did. */
export interface Watch {
  env: NodeJS.ProcessEnv;
  read(): Promise<Results>;
}
