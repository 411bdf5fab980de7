'use strict';
/** @type {any} */
const Module = require('node:module');
const { settings, selectFiles, titlePattern } = require('../../../injected/runners/support.cjs');
const { ignoreEmitters } = require('./emitters.cjs');
const { textOf, lazyRecorder } = require('./recorder.cjs');
const { slot } = require('./reporter-slot.cjs');

/** @param {any} test */
function statusOf({ status, failing }) {
  return status === 'failed' || (status === 'passed' && !failing) ? status : 'skipped';
}

function createReporter() {
  const getRecorder = lazyRecorder();
  return class {
    onRunStart() {
      getRecorder();
    }

    /**
     * @param {unknown} _contexts
     * @param {any} results
     */
    onRunComplete(_contexts, results) {
      const recorder = getRecorder();
      for (const { testFilePath: file, testExecError, failureMessage, testResults } of results.testResults) {
        if (testExecError) recorder.problem('broken', file, failureMessage ?? textOf(testExecError));
        for (const test of testResults) {
          const message = test.failureMessages.join('\n') || undefined;
          const flaky = test.invocations > 1 || undefined;
          recorder.test({ file, titles: [...test.ancestorTitles, test.title], status: statusOf(test), message, flaky });
        }
      }
      recorder.end();
    }
  };
}

/**
 * Jest's --reporters would replace the project's own, so Hive's joins them once the configuration is read.
 * @param {any} jestConfig The module jest-config.
 */
function withReporter(jestConfig) {
  /** @param {any[]} args */
  async function readConfigs(...args) {
    // Hive's files would replace the command's own choice, and might not belong to it.
    const chooses = ['_', 'testPathPattern', 'testPathPatterns', 'shard'].some((name) => args[0][name]?.length);
    const onlyFiles = !chooses && !slot.Reporter && selectFiles();
    if (onlyFiles) args[0] = { ...args[0], _: onlyFiles, runTestsByPath: true };
    if (onlyFiles && titlePattern()) args[0].testNamePattern ??= `${titlePattern()}$`;
    // A clean checkout has no change of its own, so these would run no test.
    args[0] = { ...args[0], onlyChanged: false, lastCommit: false, changedSince: undefined, onlyFailures: false };
    const read = await jestConfig.readConfigs(...args);
    if (slot.Reporter || args[0].listTests || args[0].showConfig || args[0].clearCache) return read;
    ignoreEmitters();
    slot.Reporter = createReporter();
    const reporters = [...(read.globalConfig.reporters ?? [['default', {}]]), [slot.path, {}]];
    return {
      ...read,
      globalConfig: Object.freeze({ ...read.globalConfig, bail: Number(settings.stopAtFailure), reporters }),
    };
  }
  return { ...jestConfig, __esModule: true, readConfigs };
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  install() {
    const load = Module._load;
    Module._load = function (/** @type {string} */ request, /** @type {any[]} */ ...rest) {
      const loaded = load.call(this, request, ...rest);
      const isJestCore = request === 'jest-config' && /@jest[\\/]core/.test(rest[0]?.filename ?? '');
      return isJestCore ? withReporter(loaded) : loaded;
    };
  },
};

module.exports = watcher;
