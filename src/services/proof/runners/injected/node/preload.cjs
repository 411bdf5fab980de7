// Preloaded into every Node process of a check, until a runner has been found. The runners' own reporters keep working.
'use strict';
const { isMainThread } = require('node:worker_threads');
const { settings } = require('../support.cjs');

// A forked process may get this file among its flags after the runner was found.
const isWanted = process.env.NODE_OPTIONS?.includes(settings.added.NODE_OPTIONS?.trim() ?? '');

if (isMainThread && isWanted) {
  /** @type {import('./recorder.cjs').Probe[]} */
  const probes = [require('./node-test.cjs'), require('./vitest.cjs'), require('./jest.cjs'), require('./mocha.cjs')];
  const owner = probes.find((probe) => probe.ownsProcess?.());
  for (const probe of owner ? [owner] : probes) probe.install(probe === owner);
}
