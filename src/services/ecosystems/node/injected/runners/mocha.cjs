'use strict';
const { settings, stopWatching, selectFiles } = require('../../../injected/runners/support.cjs');
const { watchEmitters } = require('./emitters.cjs');
const { Recorder, textOf, atExit } = require('./recorder.cjs');

const STATUSES = new Map([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['pending', 'skipped'],
]);

/**
 * Mocha's own `titlePath` came only with version 4.
 * @param {any} test
 * @returns {string[]}
 */
function titlesOf(test) {
  return test.titlePath?.() ?? (test.parent ? [...titlesOf(test.parent), test.title] : []);
}

/** @param {any} suite */
function applyOrders(suite) {
  suite.bail(settings.stopAtFailure);
  const names = settings.onlyTests?.map(({ name }) => name);
  if (names) suite.tests = suite.tests.filter((/** @type {any} */ test) => names.includes(titlesOf(test).join(' > ')));
  suite.suites.forEach(applyOrders);
}

/**
 * @param {any} runner
 * @returns {import('./emitters.cjs').Listener}
 */
function listen(runner) {
  stopWatching();
  const recorder = new Recorder();
  atExit(() => recorder.adjustExitCode());
  applyOrders(runner.suite);
  const onlyFiles = selectFiles(true);
  for (const kind of onlyFiles ? ['suites', 'tests'] : [])
    runner.suite[kind] = runner.suite[kind].filter((/** @type {any} */ { file }) => onlyFiles?.includes(file));
  return (event, test, error) => {
    if (event === 'end') recorder.end();
    const status = STATUSES.get(String(event));
    if (!status) return;
    const file = test.file ?? test.parent?.file ?? '';
    const message = error && textOf(error);
    const isOutsideTests = status === 'failed' && (test.type === 'hook' || !file);
    if (isOutsideTests) recorder.problem('broken', file, `${test.title}: ${message}`);
    else
      recorder.test({ file, titles: titlesOf(test), status, message, flaky: test.currentRetry?.() > 0 || undefined });
  };
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  install() {
    watchEmitters((emitter, event) => {
      const isRunner = event === 'start' && emitter.suite?.root === true && typeof emitter.runSuite === 'function';
      return isRunner ? listen(emitter) : undefined;
    });
  },
};

module.exports = watcher;
