// Playwright Test takes one further reporter from a variable, and keeps the project's own.
'use strict';
const { entry, textOf, lazyRecorder } = require('./recorder.cjs');
const { slot } = require('./reporter-slot.cjs');

/** @param {any} test */
function statusOf(test) {
  if (test.outcome() === 'unexpected') return 'failed';
  return test.outcome() === 'skipped' || test.expectedStatus !== 'passed' ? 'skipped' : 'passed';
}

function install() {
  const getRecorder = lazyRecorder();
  process.env.PW_TEST_REPORTER = slot.path;
  slot.Reporter = class {
    /** @type {any} */
    suite;

    printsToStdio = () => false;

    /** @param {any[]} args */
    onBegin(...args) {
      this.suite = args.at(-1);
      delete process.env.PW_TEST_REPORTER;
    }

    /** @param {any} error */
    onError(error) {
      getRecorder().problem('broken', error.location?.file ?? '', textOf(error));
    }

    onEnd() {
      for (const test of this.suite?.allTests() ?? []) {
        // The path is the root, the project, the file, and then the titles.
        const [, project, , ...titles] = test.titlePath();
        const message = test.results.at(-1)?.errors.map(textOf).join('\n') || undefined;
        const flaky = test.outcome() === 'flaky' || undefined;
        getRecorder().test({
          file: test.location.file,
          titles: [project, ...titles].filter(Boolean),
          status: statusOf(test),
          message,
          flaky,
        });
      }
      getRecorder().end();
    }
  };
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  ownsProcess: () =>
    /[\\/](\.bin[\\/]playwright|playwright([\\/]test)?[\\/]cli\.js)$/.test(entry) && process.argv[2] === 'test',
  install(ownsProcess) {
    if (ownsProcess) install();
  },
};

module.exports = watcher;
