'use strict';
const { resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { settings, titlePattern, stopWatching, selectFiles } = require('../../../injected/runners/support.cjs');
const { watchEmitters } = require('./emitters.cjs');
const { Recorder, entry, textOf, atExit } = require('./recorder.cjs');

/**
 * node:test takes a file that exits with 0 for a pass, and does not mention a crash in a file with a failed test.
 * @param {InstanceType<typeof import('./recorder.cjs').Recorder>} recorder
 */
function watchExit(recorder) {
  const { exit } = process;
  process.exit = function (...args) {
    const caller = String(new Error().stack).split('\n')[2] ?? '';
    const code = Number(args[0] ?? process.exitCode ?? 0);
    const isTestFile = [entry, pathToFileURL(entry).href].some((name) => caller.includes(name));
    if (!/[( ]node:/.test(caller)) {
      const message = `process.exit(${code}) was called ${caller.trim()}`;
      if (code !== 0) recorder.problem('broken', entry, message);
      else if (!isTestFile) recorder.problem('cutShort', entry, message);
    }
    return exit.apply(this, args);
  };
}

/** @param {any} data */
function isWholeFile(data) {
  return data.nesting === 0 && resolve(String(data.name)) === data.file;
}

/**
 * @param {InstanceType<typeof import('./recorder.cjs').Recorder>} recorder
 * @param {any} data
 * @param {boolean} hasFailed
 * @param {string[]} suites
 * @param {Map<string, string>} errors By file, the errors that its process printed.
 */
function recordResult(recorder, data, hasFailed, suites, errors) {
  const { error, type } = data.details ?? {};
  const failed = hasFailed && error?.failureType !== 'subtestsFailed';
  const message = failed ? textOf(error?.cause ?? error) : undefined;
  const file = data.file ?? entry;
  const isOff = [data.skip, data.todo, data.expectFailure].some((mark) => mark !== undefined && mark !== false);
  const outcome = failed ? 'failed' : 'passed';
  const status = isOff ? 'skipped' : outcome;
  const titles = isWholeFile(data) ? [] : [...suites, data.name];
  // Of a file that does not load, node:test itself says only "test failed".
  const cause = (isWholeFile(data) && errors.get(file)) || message;
  if (status === 'failed' && (type === 'suite' || isWholeFile(data))) recorder.problem('broken', file, cause ?? '');
  else if (type !== 'suite') recorder.test({ file, titles, status, message });
}

/**
 * @param {any} firstTest
 * @returns {import('./emitters.cjs').Listener}
 */
function listen(firstTest) {
  const recorder = new Recorder();
  // Without `--test` the tests run in this very process.
  if (!isWholeFile(firstTest)) {
    stopWatching();
    if (entry) watchExit(recorder);
  }
  atExit(() => {
    recorder.end();
    recorder.adjustExitCode();
  });
  /** @type {string[]} */
  const open = [];
  /** @type {Map<string, string>} */
  const errors = new Map();
  return (event, data) => {
    if (event === 'test:stderr' && /^\w*Error\b|^Require stack:|^- \//.test(data.message)) {
      const file = resolve(data.file ?? '');
      errors.set(file, `${errors.get(file) ?? ''}${data.message.trimEnd()}\n`.slice(-4000));
    }
    if (event === 'test:start') open[data.nesting] = data.name;
    if (event === 'test:diagnostic' && /^Error: .* asynchronous activity after/s.test(data.message)) {
      recorder.problem('broken', data.file ?? '', data.message);
    }
    if (event === 'test:pass' || event === 'test:fail') {
      recordResult(recorder, data, event === 'test:fail', open.slice(0, data.nesting), errors);
    }
  };
}

/** The process of one file under `node --test`. Its parent records the tests, so only its end is of interest. */
function watchTestFile() {
  selectFiles();
  stopWatching();
  const recorder = new Recorder(entry);
  watchExit(recorder);
  atExit(() => recorder.end());
}

/**
 * The process of any other file does nothing, which is much quicker than starting Node.
 * @param {string[]} onlyFiles
 */
function leaveOutOthers(onlyFiles) {
  /** @type {any} */
  const prototype = require('node:child_process').ChildProcess.prototype;
  const { spawn } = prototype;
  prototype.spawn = function (/** @type {{ args: string[], cwd?: string, envPairs?: string[] }} */ options) {
    const { args, cwd = '.', envPairs = [] } = options;
    const isTestFile = envPairs.some((pair) => pair.startsWith('NODE_TEST_CONTEXT='));
    const isLeftOut = isTestFile && !args.some((word) => onlyFiles.includes(resolve(cwd, word)));
    const idle =
      process.platform === 'win32' ? { args: [args[0], '--version'] } : { file: '/bin/sh', args: ['sh', '-c', ':'] };
    const pattern = isTestFile && titlePattern();
    const narrowed = pattern ? { args: args.toSpliced(1, 0, `--test-name-pattern=^${pattern}$`) } : {};
    return spawn.call(this, { ...options, ...(isLeftOut ? idle : narrowed) });
  };
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  ownsProcess: () => Boolean(process.env.NODE_TEST_CONTEXT),
  install(ownsProcess) {
    if (ownsProcess) return watchTestFile();
    if (settings.onlyFiles) leaveOutOthers(settings.onlyFiles);
    watchEmitters((emitter, event, first) =>
      event === 'test:enqueue' && emitter.constructor.name === 'TestsStream' ? listen(first) : undefined,
    );
  },
};

module.exports = watcher;
