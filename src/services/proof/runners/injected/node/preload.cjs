// Preloaded into every Node process of a check, until a runner has been found. The runners' own reporters keep working.
'use strict';
const { isMainThread } = require('node:worker_threads');
const { settings } = require('../support.cjs');

// A forked process may get this file among its flags after the runner was found.
// node-tap spells NODE_OPTIONS anew, so the PATH tells too.
const isWanted = ['NODE_OPTIONS', 'PATH'].some((name) =>
  process.env[name]?.includes(settings.added[name]?.trim() ?? ''),
);

if (isMainThread && isWanted) {
  if (settings.onlyFiles && require('./linters.cjs').isLinter()) process.exit(0);
  /** @type {import('./recorder.cjs').Probe[]} */
  const probes = [
    require('./node-test.cjs'),
    require('./vitest.cjs'),
    require('./jest.cjs'),
    require('./mocha.cjs'),
    require('./tape.cjs'),
    require('./ava.cjs'),
    require('./tap.cjs'),
  ];
  const owner = probes.find((probe) => probe.ownsProcess?.());
  for (const probe of owner ? [owner] : probes) probe.install(probe === owner);
}
