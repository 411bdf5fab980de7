// Playwright Test loads this file. Older versions do so in a process that they start anew, where no watcher has run.
'use strict';
const { textOf, lazyRecorder } = require('./recorder.cjs');

const getRecorder = lazyRecorder();

/** @param {any} test */
function statusOf(test) {
  if (test.outcome() === 'unexpected') return 'failed';
  return test.outcome() === 'skipped' || test.expectedStatus !== 'passed' ? 'skipped' : 'passed';
}

module.exports = class {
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
