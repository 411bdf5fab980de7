// tape's TAP names neither files nor the nesting of tests, so its events are read instead.
'use strict';
const { inspect } = require('node:util');
const { settings, stopWatching } = require('../../../injected/runners/support.cjs');
const { watchEmitters } = require('./emitters.cjs');
const { Recorder, declaringFile, textOf, atExit } = require('./recorder.cjs');

/** @typedef {{ file: string, titles: string[], isOff: boolean, failures: string[] }} Started */

/** @param {any} result */
function describe(result) {
  const values = 'actual' in result ? `expected ${inspect(result.expected)}, got ${inspect(result.actual)}` : '';
  return [result.name, values, result.at && `at ${result.at}`].filter(Boolean).join('\n');
}

/** @returns {import('./emitters.cjs').Listener} */
function listen() {
  stopWatching();
  const recorder = new Recorder();
  /** @type {Started[]} */
  const started = [];
  let isDone = false;
  let isWritten = false;

  /**
   * @param {any} test
   * @param {string} file
   * @param {string[]} parents
   */
  function watch(test, file, parents) {
    /** @type {Started} */
    const own = { file, titles: [...parents, test.name], isOff: Boolean(test._skip || test._todo), failures: [] };
    test.once('prerun', () => started.push(own));
    test.on('test', (/** @type {unknown} */ child) => watch(child, file, own.titles));
    test.prependListener('result', (/** @type {any} */ result) => {
      if (typeof result !== 'object' || result.ok || result.todo) return;
      own.failures.push(describe(result));
      // In `tape | tap-spec` the exit code is the formatter's, so the failure must be kept from that too.
      if (settings.continueAfterFailures)
        Object.assign(result, { ok: true, name: `FAILED, as Hive reports: ${result.name}` });
    });
  }

  // An assertion may fail after its test has ended, so nothing is written before the exit.
  function finish() {
    if (isWritten) return;
    isWritten = true;
    for (const { file, titles, isOff, failures } of started) {
      const status = isOff ? 'skipped' : failures.length > 0 ? 'failed' : 'passed';
      recorder.test({ file, titles, status, message: failures.join('\n') || undefined });
    }
    if (!isDone) return;
    recorder.end();
    recorder.adjustExitCode();
  }

  process.on('uncaughtExceptionMonitor', (error) => {
    started.at(-1)?.failures.push(textOf(error));
    recorder.problem('broken', started.at(-1)?.file ?? '', textOf(error));
    recorder.end();
    isDone = false;
  });
  atExit(finish);
  // tape exits from within its own listener of 'exit', so no later one is called.
  /** @type {any} */
  const internals = process;
  const { reallyExit } = internals;
  internals.reallyExit = (/** @type {number} */ code) => {
    process.exitCode = code;
    finish();
    reallyExit.call(process, process.exitCode);
  };
  return (event, test) => {
    if (event === '_push') watch(test, declaringFile(), []);
    if (event === 'done') isDone = true;
  };
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  install() {
    watchEmitters((emitter, event) => (event === '_push' && Array.isArray(emitter.tests) ? listen() : undefined));
  },
};

module.exports = watcher;
