// Writes the lines that reports/records.ts reads.
'use strict';
const { settings, stopWatching, openRecord } = require('../../../injected/runners/support.cjs');

/**
 * What each Node runner's module exports.
 * @typedef {object} Watcher
 * @property {() => boolean} [ownsProcess] Whether it is certain from the start that this process is the runner's.
 * @property {(ownsProcess: boolean) => void} install Waits for the runner, and records its results if it comes.
 */

/** @typedef {{ file: string, titles: string[], status: string, message?: string, inline?: boolean, flaky?: boolean }} Test */

// Tests may replace JSON.stringify or process.argv.
const { stringify } = JSON;
const entry = process.argv[1] ?? '';

class Recorder {
  #append = openRecord('node');
  #sawFailure = false;

  constructor(file = '') {
    this.#write({ kind: 'begin', file });
  }

  /** @param {object} record */
  #write(record) {
    this.#append(stringify(record));
  }

  /** @param {Test} test */
  test(test) {
    this.#sawFailure ||= test.status === 'failed';
    this.#write({ kind: 'test', ...test });
  }

  /**
   * @param {'broken' | 'cutShort'} kind
   * @param {string} file
   * @param {string} message
   */
  problem(kind, file, message) {
    this.#sawFailure ||= kind === 'broken';
    this.#write({ kind, file, message });
  }

  end() {
    this.#write({ kind: 'end' });
  }

  /** Lets the rest of the check's command run after failed tests, if Hive asked for that. */
  adjustExitCode() {
    if (settings.continueAfterFailures && this.#sawFailure) process.exitCode = 0;
  }
}

/** @param {any} error */
function textOf(error) {
  const message = String(error?.message ?? error ?? '');
  const stack = String(error?.stack ?? '');
  return stack.includes(message) ? stack : `${message}\n${stack}`;
}

/**
 * Runs `action` after all listeners of 'exit', since they may set the exit code.
 * @param {() => void} action
 */
function atExit(action) {
  /** @type {NodeJS.EventEmitter} */
  const emitter = process;
  const { emit } = emitter;
  emitter.emit = function (event, ...rest) {
    const result = emit.call(this, event, ...rest);
    if (event === 'exit') action();
    return result;
  };
}

/** The outermost file of the project that led to this call, since a helper may declare tests for it. */
function declaringFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (/** @type {unknown[]} */ ...args) => args[1], stackTraceLimit: 50 });
  /** @type {any} */
  const sites = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  /** @type {string[]} */
  const files = sites.map((/** @type {NodeJS.CallSite} */ site) => site.getFileName() ?? '');
  const loader = files.findIndex((file) => file.startsWith('node:internal/modules/'));
  const isOwn = (/** @type {string} */ file) =>
    file && !/^node:|node_modules/.test(file) && !file.startsWith(__dirname);
  return (loader < 0 ? files : files.slice(0, loader)).findLast(isOwn) ?? entry;
}

/** Records an empty run at once, since a runner that finds no test files may exit before it calls its reporters. */
function lazyRecorder() {
  stopWatching();
  new Recorder().end();
  /** @type {Recorder | undefined} */
  let recorder;
  atExit(() => recorder?.adjustExitCode());
  return () => {
    recorder ??= new Recorder();
    return recorder;
  };
}

module.exports = { Recorder, entry, declaringFile, textOf, atExit, lazyRecorder };
