// Finds the linter in a check such as `npm run lint && mocha`.
'use strict';

/** Type checkers are not among them, since a test may fail only by its types. */
const LINTER =
  /[\\/]node_modules[\\/](.*[\\/])?(eslint|prettier|xo|standard|semistandard|biome|oxlint|jshint|stylelint)([\\/]cli)?(\.[cm]?js)?$/;
const WRITES = /^(-w|--write|--fix.*|--apply.*)$/;
const ONLY_CHECKS = /^(-c|--check|-l|--list-different)$/;

/** Whether this process is a linter that changes no file. One that a test starts does not have the watchers. */
function isLinter() {
  const [, program = '', ...args] = process.argv;
  const [, , name] = LINTER.exec(program) ?? [];
  // Without such a flag, prettier prints the formatted text, which a build may use.
  if (name === 'prettier' && !args.some((word) => ONLY_CHECKS.test(word))) return false;
  return name !== undefined && !args.some((word) => WRITES.test(word) || word.startsWith('--stdin'));
}

module.exports = { isLinter };
