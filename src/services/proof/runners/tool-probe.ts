/**
 * Stands in for `go test` and `cargo test` on the PATH, asks for a result for each test and keeps the output.
 * GOFLAGS cannot do this: `-json` there would also change `go vet` and `go list`.
 */
export const TOOL_PROBE = String.raw`'use strict';
const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { createInterface } = require('node:readline');
const { settings, claim, openRecord } = require('./support.cjs');
const [tool, program, ...args] = process.argv.slice(2);
const print = (text) => process.stdout.write(text);
let sawFailure = false;

function start(command, words, onLine) {
  const child = spawn(command, words, { stdio: ['inherit', onLine ? 'pipe' : 'inherit', 'inherit'] });
  if (onLine) {
    const append = openRecord('.' + tool);
    createInterface({ input: child.stdout }).on('line', (line) => {
      append(line + '\n');
      onLine(line);
    });
  }
  child.on('close', (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : settings.goOn && sawFailure ? 0 : code;
  });
}

function goTest(at) {
  const has = (flag) => args.some((word) => new RegExp('^--?(test\\.)?' + flag + '(=true)?$').test(word));
  const words = args.filter((word) => !/^--?failfast(=true)?$/.test(word));
  // -C must stay the first flag.
  words.splice(at + 1 + (args[at + 1] === '-C' ? 2 : Number(/^-C=/.test(args[at + 1]))), 0, '-json');
  const [json, verbose] = [has('json'), has('v')];
  const held = new Map();
  start(program, words, (line) => {
    const event = line.startsWith('{"') ? JSON.parse(line) : { Output: line + '\n' };
    const key = event.Package + ' ' + event.Test;
    sawFailure ||= event.Action === 'fail' && Boolean(event.Test);
    if (json) print(line + '\n');
    else if (verbose || !event.Test) print(event.Output ?? '');
    else if (event.Output) held.set(key, (held.get(key) ?? '') + event.Output);
    else if (event.Action === 'fail') print(held.get(key) ?? '');
    else if (event.Action === 'pass') held.delete(key);
  });
}

function cargoTest(at) {
  const rest = args.slice(at + 1).filter((word) => word !== '--no-fail-fast');
  const words = [...args.slice(0, at + 1), '--no-fail-fast', ...rest].filter((word) => !/^(-q|--quiet)$/.test(word));
  process.env.CARGO_TERM_QUIET = 'false';
  // Cargo names each target on stderr and its tests on stdout. Only one pipe keeps their order.
  start('/bin/sh', ['-c', 'exec "$@" 2>&1', 'sh', program, ...words], (line) => {
    sawFailure ||= line.startsWith('test result: FAILED');
    print(line + '\n');
  });
}

const at = args.findIndex((word, index) => !/^[-+]/.test(word) && !/^(-C|-Z|--config|--color)$/.test(args[index - 1]));
const runsNothing = args.some((word) => /^(-c|-n|-h|-list(=.*)?|--no-run|--list|--help)$/.test(word));
if (!/^(test|t)$/.test(args[at]) || runsNothing) start(program, args);
else {
  claim();
  (tool === 'go' ? goTest : cargoTest)(at);
}
`;
