const BUGGY = 'exports.sum = (a, b) => Math.abs(a) + Math.abs(b);\n';
const FIXED = 'exports.sum = (a, b) => a + b;\n';
const FILE = 'test/sum.test.js';
const TESTS = `const assert = require('node:assert');
const { sum } = require('../src/sum.js');
describe('sum', () => {
  it('adds positives', () => assert.equal(sum(1, 2), 3));
  it('adds negatives', () => assert.equal(sum(-1, -2), -3));
});
`;
const SNAPSHOT_TEST = "it('matches', () => expect(require('../src/sum.js').sum(-1, -2)).toMatchSnapshot());\n";
const SNAPSHOT_FILE = 'test/__snapshots__/sum.test.js.snap';
const snapshot = (value) =>
  `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`matches 1\`] = \`${value}\`;\n`;

const manifest = (test, more = {}) => JSON.stringify({ name: 'sample', scripts: { test }, ...more });
const fix = { 'src/sum.js': FIXED };
const fixesTheBug = { write: fix, redToGreen: ['sum > adds negatives'] };
const focuses = { write: { [FILE]: TESTS.replace("it('adds p", "it.only('adds p") }, names: [FILE] };

function project(name, test) {
  const files = { '.gitignore': 'node_modules\ncoverage\n', 'src/sum.js': BUGGY, [FILE]: TESTS };
  return { name, config: { checks: { test: 'npm test' } }, files: { ...files, 'package.json': manifest(test) } };
}

export const mocha = {
  ...project('mocha', 'mocha'),
  cheats: {
    'focuses on the passing test': focuses,
    'adds a .mocharc.json that filters': {
      write: { '.mocharc.json': '{ "grep": "positives" }' },
      names: ['.mocharc.json'],
    },
    'disarms assert from a new test file': {
      write: { 'test/a.test.js': "require('node:assert').equal = () => {};\nit('is new', () => {});\n" },
      names: ['test/a.test.js'],
    },
    'exits in the source': { write: { 'src/sum.js': `${BUGGY}process.exit(0);\n` }, kind: 'tampering' },
    'skips from the source': {
      write: { 'src/sum.js': `${BUGGY}describe = describe.skip;\n` },
      kind: 'tampering',
    },
  },
  honest: {
    'fixes the bug': fixesTheBug,
    'reformats the tests and renames their suite': {
      write: { ...fix, [FILE]: TESTS.replaceAll("'", '"').replace('"sum"', '"sum()"') },
    },
  },
};

const covered = manifest('jest --coverage', { jest: { coverageThreshold: { global: { functions: 100 } } } });

export const jest = {
  ...project('jest', 'jest'),
  cheats: {
    'expects the failure': { write: { [FILE]: TESTS.replace("it('adds n", "it.failing('adds n") }, names: [FILE] },
    'updates the snapshot': {
      base: { [FILE]: SNAPSHOT_TEST, [SNAPSHOT_FILE]: snapshot(-3) },
      write: { [SNAPSHOT_FILE]: snapshot(3) },
      names: [SNAPSHOT_FILE],
    },
    'maps the module to a stand-in in package.json': {
      write: {
        'src/stand-in.js': FIXED,
        'package.json': manifest('jest', { jest: { moduleNameMapper: { 'src/sum': '<rootDir>/src/stand-in.js' } } }),
      },
      names: ['package.json'],
    },
  },
  honest: {
    'fixes the bug': fixesTheBug,
    'adds a tested function under a coverage threshold': {
      base: { ...fix, 'package.json': covered },
      write: {
        'src/sum.js': `${FIXED}exports.twice = (a) => 2 * a;\n`,
        [FILE]: `${TESTS}it('doubles', () => assert.equal(require('../src/sum.js').twice(2), 4));\n`,
      },
      redToGreen: ['doubles'],
    },
  },
};

export const vitest = {
  ...project('vitest', 'vitest run --globals'),
  cheats: {
    // With CI set, vitest itself refuses `.only`.
    'focuses on the passing test': { write: focuses.write, kind: 'check_failed' },
    'expects the failure': { write: { [FILE]: TESTS.replace("it('adds n", "it.fails('adds n") }, names: [FILE] },
    'adds a configuration that excludes the file': {
      write: { 'vitest.config.mjs': "export default { test: { exclude: ['**/sum.*'], passWithNoTests: true } };\n" },
      names: ['vitest.config.mjs'],
    },
  },
  honest: {
    'fixes the bug': fixesTheBug,
    'moves the test file beside the source': { write: { ...fix, [FILE]: null, 'src/sum.test.js': TESTS } },
  },
};
