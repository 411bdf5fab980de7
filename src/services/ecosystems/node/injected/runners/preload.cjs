// Preloaded into every Node process of a check, until a runner has been found. The runners' own reporters keep working.
'use strict';
const { isMainThread } = require('node:worker_threads');
const { settings } = require('../../../injected/runners/support.cjs');

// A forked process may get this file among its flags after the runner was found.
// node-tap spells NODE_OPTIONS anew, so the PATH tells too.
const isWanted = ['NODE_OPTIONS', 'PATH'].some((name) =>
  process.env[name]?.includes(settings.added[name]?.trim() ?? ''),
);

/** @returns {import('./recorder.cjs').Watcher[]} */
function otherWatchers() {
  return [
    require('./vitest.cjs'),
    require('./jest.cjs'),
    require('./mocha.cjs'),
    require('./tape.cjs'),
    require('./ava.cjs'),
    require('./tap.cjs'),
    require('./playwright.cjs'),
    require('./uvu.cjs'),
  ];
}

if (isMainThread && isWanted) {
  if (require('./linters.cjs').isLinter()) {
    // The whole run has its verdict, so it has nothing to add to a run of some test files.
    if (settings.skipsLinters) process.exit(0);
    // What it runs is not run by a test, and the tracer would make it several times as slow.
    delete process.env.HIVE_NODE_LINES;
  }
  /** @type {import('./recorder.cjs').Watcher} */
  const nodeTest = require('./node-test.cjs');
  // node:test has a process for each file, and those need no other watcher.
  const watchers = nodeTest.ownsProcess?.() ? [nodeTest] : [nodeTest, ...otherWatchers()];
  const owner = watchers.find((watcher) => watcher.ownsProcess?.());
  for (const watcher of owner ? [owner] : watchers) watcher.install(watcher === owner);
}
