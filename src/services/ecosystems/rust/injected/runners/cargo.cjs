// Makes `cargo test` run every target and print a line for each test.
'use strict';
const { spawnSync } = require('node:child_process');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, dirname, join, sep } = require('node:path');
const { settings, selectFiles, recordPath, stopWatching } = require('../../../injected/runners/support.cjs');
const { passOn, record, wrap } = require('../../../injected/runners/wrapper.cjs');
const { markUntilExit, noteProgram, tellDoubt } = require('./marks.cjs');

/**
 * Each file directly in a `tests` folder is a target. A command that chooses its own targets is left as it is.
 * @param {string[]} args
 */
function targetFlags(args) {
  if (args.some((word) => /^--(lib|doc|all-targets|bins?|tests?|examples?|bench(es)?)(=|$)/.test(word))) return [];
  const files = (selectFiles() ?? []).filter((file) => file.endsWith('.rs'));
  const areTargets = files.every((file) => basename(dirname(file)) === 'tests');
  return areTargets ? files.map((file) => `--test=${basename(file, '.rs')}`) : [];
}

/**
 * Records the members of a workspace for ../../members.ts, and leaves out those that hold none of the wanted files.
 * @param {string} program
 * @param {string[]} args
 */
function memberFlags(program, args) {
  const isWhole = args.includes('--workspace') && !args.some((word) => /^(-F|--features|--manifest-path)/.test(word));
  if (!isWhole || !(process.env.HIVE_USES_FOLDER || settings.onlyFiles)) return [];
  const words = ['metadata', '--no-deps', '--format-version=1'];
  const { status, stdout } = spawnSync(program, words, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  /** @type {{ name: string, manifest_path: string }[]} `cargo test` reports what is wrong. */
  const members = status === 0 ? JSON.parse(stdout).packages : [];
  if (members.length < 2) return [];
  writeFileSync(`${dirname(recordPath('cargo'))}.json`, stdout);
  const innerFirst = members.toSorted((one, other) => other.manifest_path.length - one.manifest_path.length);
  const wanted = (settings.onlyFiles ?? []).flatMap(
    (file) => innerFirst.find(({ manifest_path }) => file.startsWith(dirname(manifest_path) + sep)) ?? [],
  );
  return wanted.length > 0
    ? members.filter((each) => !wanted.includes(each)).map(({ name }) => `--exclude=${name}`)
    : [];
}

/**
 * Cargo names a target from its package's folder, and several may have a `tests/unit.rs`. The compiler's list of the
 * program's sources has the path from the workspace's root.
 * @param {string} line
 */
function withWholePath(line) {
  return line.replace(/(?<=Running\S* (?:unittests )?)(\S+\.rs)(?= \((.+)\)$)/, (path, _, program) => {
    const sources = existsSync(`${program}.d`) ? readFileSync(`${program}.d`, 'utf8').split(/\s+/) : [];
    return sources.find((source) => source.endsWith(path)) ?? path;
  });
}

/** The names of the wanted tests, if all are such as a test program takes for a filter. */
function nameFilters() {
  const names = settings.onlyTests?.map(({ name }) => name) ?? [];
  return names.every((name) => /^[\w:]+$/.test(name)) ? names : [];
}

/**
 * A tool's settings yield to the project's own, so a project that names a report keeps it.
 * @param {string} program
 * @param {string[]} args
 * @param {number} at
 */
function runNextest(program, args, at) {
  const report = recordPath('nextest');
  const file = join(__dirname, `nextest-${process.pid}.toml`);
  writeFileSync(
    file,
    `[profile.default]\nfail-fast = ${settings.stopAtFailure}\njunit.path = ${JSON.stringify(report)}\n`,
  );
  const added = /^(run|r)$/.test(args[at + 1] ?? '')
    ? [`--tool-config-file=hive:${file}`, ...targetFlags(args), ...memberFlags(program, args), ...nameFilters()]
    : [];
  tellDoubt();
  stopWatching();
  passOn(args.toSpliced(at + 2, 0, ...added));
}

wrap((program, args, at) => {
  if (args[at] === 'nextest') return runNextest(program, args, at);
  const rest = args.slice(at + 1).filter((word) => word !== '--no-fail-fast');
  const added = [
    ...(settings.stopAtFailure ? [] : ['--no-fail-fast']),
    ...targetFlags(args),
    ...memberFlags(program, args),
  ];
  const filters = [...(rest.includes('--') || nameFilters().length === 0 ? [] : ['--']), ...nameFilters()];
  // With more or less output than usual, Cargo does not name its targets in the form that Hive reads.
  const isVolume = (/** @type {string} */ word) => /^(-q|--quiet|-v+|--verbose)$/.test(word);
  const words = [...args.slice(0, at + 1), ...added, ...rest, ...filters].filter((word) => !isVolume(word));
  Object.assign(process.env, { CARGO_TERM_QUIET: 'false', CARGO_TERM_VERBOSE: 'false' });
  stopWatching();
  markUntilExit(program, words.toSpliced(words.indexOf(args[at] ?? '') + 1, 0, '--no-run'));
  // Cargo names each target on stderr and its tests on stdout. Only one pipe keeps their order.
  const command = ['/bin/sh', '-c', 'exec "$@" 2>&1', 'sh', program, ...words];
  record('cargo', command, (line) => {
    process.stdout.write(`${line}\n`);
    const kept = withWholePath(line);
    noteProgram(kept);
    return { kept, isFailure: line.startsWith('test result: FAILED') };
  });
});
