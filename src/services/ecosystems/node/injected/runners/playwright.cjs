// Playwright Test takes one further reporter from a variable, and keeps the project's own.
'use strict';
const { entry, lazyRecorder } = require('./recorder.cjs');

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  ownsProcess: () =>
    /[\\/](\.bin[\\/]playwright|playwright([\\/]test)?[\\/]cli\.js)$/.test(entry) && process.argv[2] === 'test',
  install(ownsProcess) {
    if (!ownsProcess) return;
    lazyRecorder();
    process.env.PW_TEST_REPORTER = require.resolve('./playwright-reporter.cjs');
  },
};

module.exports = watcher;
