// Shared by the wrappers that stand in for programs such as `go` and `cargo`. Their arguments are the real program and its arguments.
'use strict';
const { spawn } = require('node:child_process');
const { copyFileSync, existsSync } = require('node:fs');
const { constants } = require('node:os');
const { createInterface } = require('node:readline');
const { settings, stopWatching, openRecord, recordPath } = require('./support.cjs');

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
 * Runs the real program with these arguments, and exits as it does.
 * @param {string[]} words
 */
function passOn(words) {
  const child = spawn(program, words, { stdio: 'inherit' });
  exitWith(child, () => false);
  return child;
}

/**
 * Runs a command and records its stdout.
 * @param {string} runner
 * @param {string[]} command
 * @param {(line: string) => { kept: string, isFailure: boolean }} onLine Prints what the user should see, and reads the line.
 */
function record(runner, [first = '', ...rest], onLine) {
  stopWatching();
  const child = spawn(first, rest, { stdio: ['inherit', 'pipe', 'inherit'] });
  const append = openRecord(runner);
  let sawFailure = false;
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { kept, isFailure } = onLine(line);
    append(kept);
    sawFailure ||= isFailure;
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
  if (/^(test|t|nextest)$/.test(args[at] ?? '') && !runsNothing) runTests(program, args, at);
  else passOn(args);
}

/**
 * Runs the real program with an option that has it write a JUnit report among the records of a runner.
 * @param {string} runner
 * @param {string} option
 */
function withReport(runner, option) {
  const at = args.findIndex((word) => word.split('=')[0] === option);
  const own = at < 0 ? undefined : (args[at]?.split('=')[1] ?? args[at + 1]);
  const report = recordPath(runner);
  stopWatching();
  passOn(own ? args : [...args, option, report]).on('close', () => own && existsSync(own) && copyFileSync(own, report));
}

module.exports = { passOn, record, withReport, wrap };
