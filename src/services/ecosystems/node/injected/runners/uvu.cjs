// uvu has no reporters and prints no names. It binds each suite to its function `runner`, where Hive wraps the tests.
'use strict';
const { stopWatching } = require('../../../injected/runners/support.cjs');
const { Recorder, atExit, declaringFile, textOf } = require('./recorder.cjs');

/**
 * @param {InstanceType<typeof import('./recorder.cjs').Recorder>} recorder
 * @param {{ name: string, handler: Function }} test
 * @param {string} suite
 */
function watch(recorder, test, suite) {
  const { name, handler } = test;
  const place = { file: declaringFile(), titles: [suite, name].filter(Boolean) };
  test.handler = async (/** @type {unknown} */ state) => {
    try {
      await handler(state);
      recorder.test({ ...place, status: 'passed' });
    } catch (error) {
      recorder.test({ ...place, status: 'failed', message: textOf(error) });
      throw error;
    }
  };
}

function listen() {
  stopWatching();
  const recorder = new Recorder();
  atExit(() => {
    recorder.end();
    recorder.adjustExitCode();
  });
  const { bind } = Function.prototype;
  Function.prototype.bind = function (/** @type {any} */ self, /** @type {any[]} */ ...args) {
    const [{ tests, only } = {}, suite] = this.name === 'runner' ? args : [];
    for (const test of Array.isArray(only) ? [...tests, ...only] : []) watch(recorder, test, suite);
    return bind.call(this, self, ...args);
  };
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  install() {
    let isListening = false;
    // Before version 0.4 only its command sets a global, the second of these.
    for (const name of ['UVU_QUEUE', 'UVU_DEFER']) {
      Object.defineProperty(globalThis, name, {
        configurable: true,
        set(value) {
          Object.defineProperty(globalThis, name, { value, writable: true, enumerable: true });
          if (!isListening) listen();
          isListening = true;
        },
      });
    }
  },
};

module.exports = watcher;
