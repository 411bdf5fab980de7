// Makes `cargo test` run every target and print a line for each test.
'use strict';
const { basename } = require('node:path');
const { settings, selectFiles } = require('../../../injected/runners/support.cjs');
const { record, wrap } = require('../../../injected/runners/wrapper.cjs');

/**
 * Each file directly in a `tests` folder is a target. A command that chooses its own targets is left as it is.
 * @param {string[]} args
 */
function targetFlags(args) {
  if (args.some((word) => /^--(lib|doc|all-targets|bins?|tests?|examples?|bench(es)?)(=|$)/.test(word))) return [];
  const files = (selectFiles() ?? []).filter((file) => file.endsWith('.rs'));
  return files.map((file) => `--test=${basename(file, '.rs')}`);
}

wrap((program, args, at) => {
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
