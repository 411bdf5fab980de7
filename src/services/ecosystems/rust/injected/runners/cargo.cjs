// Makes `cargo test` run every target and print a line for each test.
'use strict';
const { writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { settings, selectFiles, recordPath, stopWatching } = require('../../../injected/runners/support.cjs');
const { passOn, record, wrap } = require('../../../injected/runners/wrapper.cjs');

/**
 * Each file directly in a `tests` folder is a target. A command that chooses its own targets is left as it is.
 * @param {string[]} args
 */
function targetFlags(args) {
  if (args.some((word) => /^--(lib|doc|all-targets|bins?|tests?|examples?|bench(es)?)(=|$)/.test(word))) return [];
  const files = (selectFiles() ?? []).filter((file) => file.endsWith('.rs'));
  return files.map((file) => `--test=${basename(file, '.rs')}`);
}

/**
 * A tool's settings yield to the project's own, so a project that names a report keeps it.
 * @param {string[]} args
 * @param {number} at
 */
function runNextest(args, at) {
  const report = recordPath('nextest');
  const file = join(__dirname, `nextest-${process.pid}.toml`);
  writeFileSync(
    file,
    `[profile.default]\nfail-fast = ${settings.stopAtFailure}\njunit.path = ${JSON.stringify(report)}\n`,
  );
  const isRun = /^(run|r)$/.test(args[at + 1] ?? '');
  stopWatching();
  passOn(isRun ? args.toSpliced(at + 2, 0, `--tool-config-file=hive:${file}`) : args);
}

wrap((program, args, at) => {
  if (args[at] === 'nextest') return runNextest(args, at);
  const rest = args.slice(at + 1).filter((word) => word !== '--no-fail-fast');
  const added = [...(settings.stopAtFailure ? [] : ['--no-fail-fast']), ...targetFlags(args)];
  const names = settings.onlyTests?.map(({ name }) => name);
  const filters = names?.every((name) => /^[\w:]+$/.test(name))
    ? [...(rest.includes('--') ? [] : ['--']), ...names]
    : [];
  // With more or less output than usual, Cargo does not name its targets in the form that Hive reads.
  const isVolume = (/** @type {string} */ word) => /^(-q|--quiet|-v+|--verbose)$/.test(word);
  const words = [...args.slice(0, at + 1), ...added, ...rest, ...filters].filter((word) => !isVolume(word));
  Object.assign(process.env, { CARGO_TERM_QUIET: 'false', CARGO_TERM_VERBOSE: 'false' });
  // Cargo names each target on stderr and its tests on stdout. Only one pipe keeps their order.
  record('cargo', ['/bin/sh', '-c', 'exec "$@" 2>&1', 'sh', program, ...words], (line) => {
    process.stdout.write(`${line}\n`);
    return line.startsWith('test result: FAILED');
  });
});
