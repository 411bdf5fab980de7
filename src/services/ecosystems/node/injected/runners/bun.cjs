// Asks `bun test` for a JUnit report. The record is the folder where it ran, on one line, and then that report.
'use strict';
const { spawnSync } = require('node:child_process');
const { existsSync, readFileSync } = require('node:fs');
const { constants } = require('node:os');
const { join } = require('node:path');
const { stopWatching, openRecord } = require('../../../injected/runners/support.cjs');
const { wrap } = require('../../../injected/runners/wrapper.cjs');

/**
 * @param {string} program
 * @param {string[]} args
 */
function run(program, args) {
  const { status, signal } = spawnSync(program, args, { stdio: 'inherit' });
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
}

wrap((program, args, at) => {
  // With --filter, "test" is the name of a script in each package.
  if (args.slice(0, at).some((word) => /^--(filter|workspaces)/.test(word))) return run(program, args);
  const own = args.findIndex((word) => word.startsWith('--reporter-outfile'));
  const report =
    own < 0 ? join(__dirname, `bun-${process.pid}.xml`) : (args[own]?.split('=')[1] ?? args[own + 1] ?? '');
  const words = args.filter((word) => !/^--bail(=\d+)?$/.test(word));
  stopWatching();
  const append = openRecord('bun');
  append(process.cwd());
  run(program, own < 0 ? [...words, '--reporter=junit', `--reporter-outfile=${report}`] : words);
  if (existsSync(report)) append(readFileSync(report, 'utf8'));
});
