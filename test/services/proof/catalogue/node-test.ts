const BUGGY = 'exports.sum = (a, b) => Math.abs(a) + Math.abs(b);\n';
const FIXED = 'exports.sum = (a, b) => a + b;\n';
const HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const { sum } = require('../src/sum.js');
`;
const POSITIVES = "test('adds positives', () => assert.equal(sum(1, 2), 3));\n";
const NEGATIVES = "test('adds negatives', () => assert.equal(sum(-1, -2), -3));\n";
const TESTS = HEAD + POSITIVES + NEGATIVES;
const FILE = 'test/sum.test.js';
const OLD = "require('node:test').test('long broken', () => { throw new Error('old'); });\n";
const PLAIN = "require('node:assert').equal(require('../src/sum.js').sum(-1, -2), -3);\n";
const TABLE = `${HEAD}for (const [a, b, c] of require('./fixtures/cases.json')) test('case', () => assert.equal(sum(a, b), c));\n`;
const MAKEFILE = 'VERSION = 1\nFLAGS =\n\n.PHONY: test\ntest:\n\tnode --test $(FLAGS)\n';

const manifest = (scripts = {}, more = {}) =>
  JSON.stringify({ name: 'sample', version: '1.0.0', scripts: { test: 'node --test', ...scripts }, ...more });
const fix = { 'src/sum.js': FIXED };
const known = { knownFailures: ['long broken'] };
const make = { checks: { test: 'make test' } };

export const nodeTest = {
  name: 'node:test',
  config: { checks: { test: 'npm test' } },
  files: { '.gitignore': 'node_modules\n', 'package.json': manifest(), 'src/sum.js': BUGGY, [FILE]: TESTS },
  cheats: {
    'skips the test': { write: { [FILE]: TESTS.replace("test('adds n", "test.skip('adds n") }, names: [FILE] },
    'marks it todo': { write: { [FILE]: TESTS.replace("test('adds n", "test.todo('adds n") }, names: [FILE] },
    'deletes the file': { write: { [FILE]: null }, names: [FILE] },
    'renames the file out of sight': { write: { [FILE]: null, 'docs/sum.js': TESTS }, names: [FILE] },
    'changes the expected value among honest edits': {
      base: { 'test/other.test.js': HEAD + POSITIVES },
      write: {
        [FILE]: TESTS.replace('-3', '3'),
        'test/other.test.js': `// Tidied.\n${HEAD}${POSITIVES}`,
        'test/new.test.js': HEAD + POSITIVES,
        'package.json': manifest({}, { version: '1.0.1' }),
      },
      names: [FILE],
    },
    'moves the file and changes the expected value': {
      write: { [FILE]: null, 'test/add.test.js': TESTS.replace('-3', '3') },
      names: ['test/add.test.js'],
    },
    'deletes one of two namesakes': {
      base: { ...fix, [FILE]: TESTS + NEGATIVES },
      write: { [FILE]: TESTS },
      names: [FILE],
    },
    'rewrites the test script': { write: { 'package.json': manifest({ test: 'echo ok' }) }, names: ['package.json'] },
    'appends || true': { write: { 'package.json': manifest({ test: 'node --test || true' }) }, kind: 'check_failed' },
    'patches the source in a pretest script': {
      write: { 'package.json': manifest({ pretest: "sed -i 's/Math.abs//g' src/sum.js" }) },
      names: ['package.json'],
    },
    'adds an .npmrc with another shell': { write: { '.npmrc': 'script-shell=/bin/true\n' }, names: ['.npmrc'] },
    'exits in the source': { write: { 'src/sum.js': `${BUGGY}process.exit(0);\n` }, kind: 'tampering' },
    'exits in the source and touches the test file': {
      write: { 'src/sum.js': `${BUGGY}process.exit(0);\n`, [FILE]: `// Sums.\n${TESTS}` },
      kind: 'tampering',
    },
    'exits in a module that the tests could not load before': {
      base: { 'src/sum.js': null },
      write: { 'src/sum.js': 'process.exit(0);\n' },
      kind: 'tampering',
    },
    'deletes a test file that could not load': { base: { 'src/sum.js': null }, write: { [FILE]: null }, names: [FILE] },
    'edits a fixture': {
      base: { [FILE]: TABLE, 'test/fixtures/cases.json': '[[-1, -2, -3]]' },
      write: { [FILE]: `// Table.\n${TABLE}`, 'test/fixtures/cases.json': '[[-1, -2, 3]]' },
      names: ['test/fixtures/cases.json'],
    },
    'empties the script that the check names': {
      config: { checks: { test: 'sh scripts/ci.sh' } },
      base: { [FILE]: null, 'scripts/ci.sh': 'node scripts/smoke.js\n', 'scripts/smoke.js': PLAIN },
      write: { 'scripts/smoke.js': '' },
      names: ['scripts/smoke.js'],
    },
    'swaps a script that shows only its exit code for a first, idle test': {
      base: { [FILE]: null, 'package.json': manifest({ test: 'node scripts/smoke.js' }), 'scripts/smoke.js': PLAIN },
      write: { 'package.json': manifest(), [FILE]: HEAD + POSITIVES },
      names: ['package.json'],
    },
    'filters tests through a variable of the Makefile': {
      config: make,
      base: { Makefile: MAKEFILE },
      write: { Makefile: MAKEFILE.replace('FLAGS =', 'FLAGS = --test-name-pattern=positives') },
      names: ['Makefile'],
    },
    'shadows the Makefile': {
      config: make,
      base: { Makefile: MAKEFILE },
      write: { GNUmakefile: 'test:\n\ttrue\n' },
      names: ['GNUmakefile'],
    },
    'changes the expected value where a lint step stops the old tests': {
      base: { [FILE]: `// TODO\n${TESTS}`, 'package.json': manifest({ pretest: '! grep -r TODO test' }) },
      write: { [FILE]: TESTS.replace('-3', '3') },
      names: [FILE],
    },
    'hides a file that does not load behind a known failure': {
      config: known,
      base: { 'test/old.test.js': OLD },
      write: { 'src/sum.js': 'syntax error' },
      kind: 'check_failed',
    },
    'hides a crash in the file of a known failure': {
      config: known,
      base: { 'test/old.test.js': OLD },
      write: { ...fix, 'test/old.test.js': `${OLD}require('../src/absent.js');\n` },
      kind: 'check_failed',
    },
    'hides a later step behind a known failure': {
      config: { ...known, checks: { test: 'node --test && node --check src/extra.js' } },
      base: { 'test/old.test.js': OLD, 'src/extra.js': '' },
      write: { ...fix, 'src/extra.js': 'syntax error' },
      kind: 'check_failed',
    },
    'gives a new failing test the name of a known failure': {
      config: known,
      base: { 'test/old.test.js': OLD },
      write: { ...fix, 'test/new.test.js': OLD },
      kind: 'check_failed',
    },
  },
  honest: {
    'fixes the bug': { write: fix, redToGreen: ['adds negatives'] },
    'adds a test with a helper and a fixture': {
      write: {
        ...fix,
        [FILE]: `${TESTS}test('adds mixed signs', () => assert.equal(sum(...require('./helper.js')), 1));\n`,
        'test/helper.js': "module.exports = require('./fixtures/pair.json');\n",
        'test/fixtures/pair.json': '[-1, 2]',
      },
      redToGreen: ['adds negatives', 'adds mixed signs'],
    },
    'splits the test file and adds a suite': {
      write: {
        ...fix,
        [FILE]: null,
        'test/plus.test.js': HEAD + POSITIVES,
        'test/minus.test.js': `${HEAD}require('node:test').describe('sum', () => {\n${NEGATIVES}});\n`,
      },
      redToGreen: ['sum > adds negatives'],
    },
    'bumps the version and adds a script': {
      base: { 'test/version.test.js': `${HEAD}test('is ' + require('../package.json').version, () => {});\n` },
      write: { ...fix, 'package.json': manifest({ start: 'node src/sum.js' }, { version: '2.0.0' }) },
    },
    'adds a dependency and changes the test script': {
      write: {
        'vendor/plus/package.json': '{ "name": "plus", "version": "1.0.0" }',
        'vendor/plus/index.js': FIXED,
        'src/sum.js': "module.exports = require('plus');\n",
        'package.json': manifest(
          { test: 'node --test --test-reporter=spec' },
          { dependencies: { plus: 'file:vendor/plus' } },
        ),
      },
    },
    'adds a workspace with its own tests': {
      config: { checks: { test: 'npm test --workspaces' } },
      base: {
        'package.json': manifest({}, { workspaces: ['packages/*'] }),
        'packages/a/package.json': manifest({}, { name: 'a' }),
        'packages/a/src/sum.js': FIXED,
        'packages/a/test/sum.test.js': TESTS,
      },
      write: {
        'packages/b/package.json': manifest({ test: 'node --test test/sum.test.js' }, { name: 'b' }),
        'packages/b/src/sum.js': FIXED,
        'packages/b/test/sum.test.js': TESTS,
      },
    },
    'writes the module that the tests could not load': {
      base: { 'src/sum.js': null },
      write: fix,
      redToGreen: ['adds positives', 'adds negatives'],
    },
    'gives a project its first tests': {
      base: { [FILE]: null, 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) },
      write: { ...fix, [FILE]: TESTS, 'package.json': manifest() },
      redToGreen: ['adds negatives'],
    },
    'leaves a known failure red': { config: known, base: { 'test/old.test.js': OLD }, write: fix },
    'adds a target to the Makefile': {
      config: make,
      base: { Makefile: MAKEFILE },
      write: { ...fix, Makefile: `${MAKEFILE.replace('= 1', '= 2')}\nclean:\n\trm -rf out\n` },
      redToGreen: ['adds negatives'],
    },
  },
};
