// Shared by the wrappers that stand in for `go` and `cargo`. Their arguments are the real program and its arguments.
'use strict';
const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { createInterface } = require('node:readline');
const { settings, stopWatching, openRecord } = require('./support.cjs');

const [program = '', ...args] = process.argv.slice(2);

/**
 * @param {import('node:child_process').ChildProcess} child
 * @param {() => boolean} isForgiven
 */
function exitWith(child, isForgiven) {
  child.on('close', (code, signal) => {
    if (signal) process.exitCode = 128 + constants.signals[signal];
    else process.exitCode = isForgiven() ? 0 : (code ?? 1);
  });
}

/**
 * Runs a command and records its stdout.
 * @param {string} runner
 * @param {string[]} command
 * @param {(line: string) => boolean} onLine Prints what the user should see, and tells if the line is a failed test.
 */
function record(runner, [first = '', ...rest], onLine) {
  stopWatching();
  const child = spawn(first, rest, { stdio: ['inherit', 'pipe', 'inherit'] });
  const append = openRecord(runner);
  let sawFailure = false;
  createInterface({ input: child.stdout }).on('line', (line) => {
    append(line);
    if (onLine(line)) sawFailure = true;
  });
  exitWith(child, () => settings.continueAfterFailures && sawFailure);
}

/**
 * Calls `runTests` if the arguments ask to run tests, and otherwise runs the real program unchanged.
 * @param {(program: string, args: string[], subcommandIndex: number) => void} runTests
 */
function wrap(runTests) {
  const takesValue = /^(-C|-Z|--config|--color)$/;
  const at = args.findIndex((word, index) => !/^[-+]/.test(word) && !takesValue.test(args[index - 1] ?? ''));
  const runsNothing = args.some((word) => /^(-c|-n|-h|-list(=.*)?|--no-run|--list|--help)$/.test(word));
  if (/^(test|t)$/.test(args[at] ?? '') && !runsNothing) runTests(program, args, at);
  else exitWith(spawn(program, args, { stdio: 'inherit' }), () => false);
}

module.exports = { record, wrap };
