// Has `cargo test` build from copies with marks on the changed lines. See proof/judge/lines.ts for the facts.
'use strict';
const { spawnSync } = require('node:child_process');
const { mkdirSync, readdirSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');

const folder = process.env.HIVE_RUST_LINES;
/** @type {Map<string, string>} By the name of each test program, the file that it is built from. */
const roots = new Map();

/** @param {string} fact */
function tell(fact) {
  if (folder) mkdirSync(join(folder, 'facts', fact), { recursive: true });
}

/** For a run of the tests that has no marks. */
function tellDoubt() {
  tell('doubt-rust');
}

/** @param {string} line What Cargo prints as it starts a test program. */
function noteProgram(line) {
  const [, root, program] = /Running\S* (?:unittests )?(\S+\.rs) \((.+)\)$/.exec(line) ?? [];
  if (root && program) roots.set(basename(program), root);
}

/**
 * A mark holds a line for each program that ran it. One that is no test program, as a doctest's, may serve any test.
 * @param {string} facts
 */
function tellPrograms(facts) {
  for (const mark of readdirSync(facts, { withFileTypes: true })) {
    if (!mark.isFile() || !mark.name.startsWith('ran-')) continue;
    for (const [, program = ''] of readFileSync(join(facts, mark.name), 'utf8').matchAll(/([^/\n]*?)"?\)$/gm))
      tell(`by-${mark.name.slice('ran-'.length)}-${roots.get(program)?.replaceAll('/', '|') ?? ''}`);
  }
}

/**
 * Puts the marked files in place until this process ends. A mark links std, with which more code compiles, so the plain
 * files are built first.
 * @param {string} program
 * @param {string[]} buildArgs
 */
function markUntilExit(program, buildArgs) {
  if (!folder) return;
  const builds = () => spawnSync(program, buildArgs, { stdio: 'ignore' }).status === 0;
  /** @type {Record<string, string>} */
  const copies = JSON.parse(readFileSync(join(folder, 'rust.json'), 'utf8')).Replace;
  if (!builds()) return tellDoubt();
  const files = Object.entries(copies).map(([path, copy]) => ({ path, copy, original: readFileSync(path) }));
  const restore = () => {
    for (const { path, original } of files) writeFileSync(path, original);
  };
  for (const { path, copy } of files) writeFileSync(path, readFileSync(copy));
  if (!builds()) {
    restore();
    return tellDoubt();
  }
  tell('started-rust');
  process.on('exit', () => {
    restore();
    tellPrograms(join(folder, 'facts'));
  });
}

module.exports = { markUntilExit, noteProgram, tellDoubt };
