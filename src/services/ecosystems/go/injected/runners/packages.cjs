// Asks Go which package's tests are built from which files, and leaves out the packages that Hive does not need.
'use strict';
const { spawnSync } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');
const { join, sep } = require('node:path');
const { settings, selectFiles } = require('../../../injected/runners/support.cjs');

const ALL = './...';
const FIELDS = 'ImportPath,Dir,Standard,DepOnly,ForTest,Imports,Deps,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles';
/** With these, a test can run or read any source. */
const REACH_ANY = ['os/exec', 'go/parser', 'go/build', 'plugin'];

/**
 * @typedef {Record<'ImportPath' | 'Dir', string> & Partial<Record<'Standard' | 'DepOnly' | 'ForTest', unknown>> &
 *   Partial<Record<'Imports' | 'Deps' | 'GoFiles' | 'CgoFiles' | 'TestGoFiles' | 'XTestGoFiles', string[]>>} Package
 */

/**
 * The lines that checkouts/uses.ts reads, for one package that the tests of `user` are built from. Its first file stands for
 * its others and for its folder.
 * @param {string} user
 * @param {Package} used
 */
function linesOf(user, { Standard, Dir, Imports = [], GoFiles = [], CgoFiles = [] }) {
  const lines = !Standard && Imports.some((path) => REACH_ANY.includes(path)) ? [`~${user}\t*`] : [];
  if (!`${Dir}${sep}`.startsWith(`${process.env.HIVE_USES_CHECKOUT}${sep}`)) return lines;
  const files = [...GoFiles, ...CgoFiles].map((name) => join(Dir, name));
  const [first, ...others] = files.filter((file) => !file.endsWith('_test.go'));
  return [
    ...lines,
    ...files.filter((file) => !others.includes(file)).map((file) => `~${user}\t${file}`),
    ...[...others, Dir + sep].map((path) => `~${first ?? user}\t${path}`),
  ];
}

/**
 * @param {Package[]} packages
 * @param {string} folder
 */
function writeUses(packages, folder) {
  const byPath = new Map(packages.map((each) => [each.ImportPath, each]));
  const lines = packages.flatMap(({ ImportPath, Deps = [] }) => {
    const [, user] = /(.*)\.test$/.exec(ImportPath) ?? [];
    return user ? Deps.flatMap((path) => byPath.get(path) ?? []).flatMap((used) => linesOf(user, used)) : [];
  });
  appendFileSync(join(folder, `go-${process.pid}`), [...new Set(lines)].join('\n'));
}

/**
 * Hive knows only the packages with tests. The others must still compile.
 * @param {Package} each
 */
function isWanted({ ImportPath, Dir, TestGoFiles = [], XTestGoFiles = [] }) {
  const hasTest = (/** @type {string} */ name) => /^func Test(?!Main\b)/m.test(readFileSync(join(Dir, name), 'utf8'));
  return settings.onlyPackages?.includes(ImportPath) || ![...TestGoFiles, ...XTestGoFiles].some(hasTest);
}

/**
 * The arguments of `go test` with the wanted packages in the place of `./...`. Undefined if none is wanted.
 * @param {string} program
 * @param {string[]} args
 */
function selectPackages(program, args) {
  if (!args.includes(ALL) || args.some((word) => /^--?(C|mod|modfile|overlay)\b/.test(word))) return args;
  selectFiles();
  const folder = process.env.HIVE_USES_FOLDER;
  if (!folder && !settings.onlyPackages) return args;
  const flags = args.filter((word, at) => /^--?(tags|race)\b/.test(word) || /^--?tags$/.test(args[at - 1] ?? ''));
  const words = ['list', `-json=${FIELDS}`, ...(folder ? ['-test', '-deps'] : []), ...flags, ALL];
  const { status, stdout } = spawnSync(program, words, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  // `go test` reports what is wrong.
  if (status !== 0) return args;
  /** @type {Package[]} */
  const packages = JSON.parse(`[${stdout.replaceAll('\n}\n{', '},{')}]`);
  if (folder) writeUses(packages, folder);
  if (!settings.onlyPackages) return args;
  const named = packages.filter(
    ({ ImportPath, DepOnly, ForTest }) => !DepOnly && !ForTest && !ImportPath.endsWith('.test'),
  );
  const wanted = named.filter(isWanted).map(({ ImportPath }) => ImportPath);
  return wanted.length > 0 ? args.flatMap((word) => (word === ALL ? wanted : word)) : undefined;
}

module.exports = { selectPackages };
