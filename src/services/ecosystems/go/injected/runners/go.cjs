// Adds `-json` to `go test`. GOFLAGS cannot do this: `-json` there would also change `go vet` and `go list`.
'use strict';
const { execFileSync } = require('node:child_process');
const { mkdirSync } = require('node:fs');
const { join } = require('node:path');
const { settings } = require('../../../injected/runners/support.cjs');
const { record, wrap } = require('../../../injected/runners/wrapper.cjs');
const { selectPackages } = require('./packages.cjs');

/** @typedef {{ Action?: string, Package?: string, Test?: string, Output?: string }} Event */

/**
 * Prints events as `go test` would without `-json`: a test's output is shown only if the test fails.
 * @param {boolean} isVerbose
 * @returns {(event: Event) => void}
 */
function plainPrinter(isVerbose) {
  const held = new Map();
  return ({ Action, Package, Test, Output = '' }) => {
    const key = `${Package} ${Test}`;
    if (isVerbose || !Test) process.stdout.write(Output);
    else if (Output) held.set(key, (held.get(key) ?? '') + Output);
    else if (Action === 'fail') process.stdout.write(held.get(key) ?? '');
    else if (Action === 'pass') held.delete(key);
  };
}

/**
 * The flag that builds from copies with marks on the changed lines. It would spoil a project's own coverage or overlay.
 * @param {string} program
 * @param {string[]} args
 */
function traceFlags(program, args) {
  const folder = process.env.HIVE_GO_LINES;
  if (!folder) return [];
  const flags = [...args, execFileSync(program, ['env', 'GOFLAGS'], { encoding: 'utf8' })].join(' ');
  const isTaken = /(^|\s)--?(test\.)?(cover|overlay|exec)/.test(flags);
  mkdirSync(join(folder, 'facts', isTaken ? 'doubt-go' : 'started-go'), { recursive: true });
  return isTaken ? [] : [`-overlay=${join(folder, 'go.json')}`];
}

wrap((program, args, at) => {
  /** @param {string} flag */
  const has = (flag) => args.some((word) => new RegExp(`^--?(test\\.)?${flag}(=true)?$`).test(word));
  const words = selectPackages(program, args)?.filter((word) => !/^--?failfast(=true)?$/.test(word));
  if (!words) return;
  const next = args[at + 1] ?? '';
  const functions = settings.onlyTests?.map(({ name }) => name.replace(/\/.*/, ''));
  const added = [
    '-json',
    // Go's cache of results does not see what a test starts, such as `go run`. A later -count takes over.
    '-count=1',
    ...traceFlags(program, args),
    ...(settings.stopAtFailure ? ['-failfast'] : []),
    ...(functions?.every((name) => /^\w+$/.test(name)) ? [`-run=^(${functions.join('|')})$`] : []),
  ];
  // -C must stay the first flag.
  words.splice(at + 1 + (next === '-C' ? 2 : Number(next.startsWith('-C='))), 0, ...added);
  const printPlain = has('json') ? undefined : plainPrinter(has('v'));
  record('go', [program, ...words], (line) => {
    /** @type {Event} */
    const event = line.startsWith('{"') ? JSON.parse(line) : { Output: `${line}\n` };
    if (printPlain) printPlain(event);
    else process.stdout.write(`${line}\n`);
    return { kept: line, isFailure: event.Action === 'fail' && Boolean(event.Test) };
  });
});
