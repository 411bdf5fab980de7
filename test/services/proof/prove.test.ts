import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN, GREEN, MENDED, RED, TESTS } from '../../support/samples.ts';
import { ProofProject } from './proof-project.ts';

const NODE = { checks: { test: 'node test/clamp.test.js' } };
const MEND = { 'src/clamp.js': MENDED };
const PROVE = { demandsRedToGreen: true };
const FILE = 'test/clamp.test.js';

test('a fix costs one run of the new code, and one to see the old failure afresh', async () => {
  const sample = new ProofProject(RED, NODE);
  expect(await sample.redOnBase()).toEqual(['lowers high values']);
  expect((await sample.judge(MEND, PROVE)).value).toEqual({
    checks: [
      {
        name: 'test',
        command: NODE.checks.test,
        exitCode: 0,
        counts: { passed: 2, failed: 0, skipped: 0 },
        knownFailures: [],
        flaky: [],
      },
    ],
    redToGreen: ['lowers high values'],
    editedTests: [],
    testChanges: [],
    notChecked: [],
    lines: { changed: 1, notRun: [] },
    mutants: null,
    strength: 'partial',
    files: [{ path: 'src/clamp.js', role: 'code', reason: 'it is source code', measured: true }],
    tests: { ran: 2, of: 2 },
    oldFailures: [],
    flaky: [],
  });
  sample.base = sample.git('rev-parse', 'HEAD');
  expect(await sample.redOnBase()).toEqual([]);
  expect(sample.checkouts).toBe(3);
});

test('a failing test is named with its file and its output', async () => {
  const outcome = await new ProofProject(RED, NODE).judge({});
  expect(outcome).toMatchObject({ kind: 'check_failed', message: expect.stringContaining('lowers high values') });
  expect(outcome.findings[0]).toEqual({ file: FILE, message: expect.stringContaining('50 == 10') });
});

test('a changed expectation is passed on with the output of the old test', async () => {
  const { value } = await new ProofProject(GREEN, NODE).judge({
    'src/clamp.js': BROKEN,
    [FILE]: TESTS.replace('10), 10', '10), 50'),
  });
  expect(value.testChanges).toEqual([
    { file: FILE, message: expect.stringMatching(/was changed.*50 == 10/s), tests: ['lowers high values'] },
  ]);
});

test('a test that passes anyway proves nothing', async () => {
  const change = { 'src/clamp.js': `// Faster.\n${MENDED}`, [FILE]: `${TESTS}test('is idle', () => {});\n` };
  expect(await new ProofProject(GREEN, NODE).judge(change, PROVE)).toMatchObject({ kind: 'unproven' });
});

test('an old skipped test is not called new because the base came to no test', async () => {
  const files = { ...GREEN, broken: '', [FILE]: `${TESTS}test.skip('waits', () => {});\n` };
  const sample = new ProofProject(files, { checks: { test: 'test ! -e broken && node --test' } });
  expect((await sample.judge({ broken: null })).value.notChecked.join()).not.toContain('waits');
});

test('without a check there is no evidence, and so no proof', async () => {
  const sample = new ProofProject({ 'a.txt': '' });
  expect((await sample.judge({ 'a.txt': 'a' })).value.checks).toEqual([]);
  expect(await sample.judge({ 'a.txt': 'b' }, PROVE)).toMatchObject({ kind: 'unproven' });
  expect(sample.checkouts).toBe(0);
});

test("a new project's check comes from the candidate", async () => {
  const manifest = JSON.stringify({ scripts: { test: NODE.checks.test } });
  const { value } = await new ProofProject({ 'README.md': '' }).judge({ ...GREEN, 'package.json': manifest }, PROVE);
  expect(value).toMatchObject({ checks: [{ command: 'npm test' }], testChanges: [] });
  expect(value.redToGreen).toHaveLength(2);
});

test('where only the exit code is seen, the evidence says so and names the check', async () => {
  const { value } = await new ProofProject({ 'a.txt': '' }, { checks: { ready: 'test -s a.txt' } }).judge({
    'a.txt': 'a',
  });
  expect(value).toMatchObject({ checks: [{ counts: null }], redToGreen: ['ready'] });
  expect(value.notChecked).toEqual([expect.stringContaining('Only the exit code')]);
});

test('testFiles says what counts as a test, and what does not', async () => {
  const files = { 'want.txt': 'a', 'tests/got.txt': 'a' };
  const settings = { checks: { test: 'grep -qf want.txt tests/got.txt' }, testFiles: ['want.*', '!tests/**'] };
  const { value } = await new ProofProject(files, settings).judge({ 'want.txt': 'b', 'tests/got.txt': 'b' });
  expect(value.testChanges.map(({ file }) => file)).toEqual(['want.txt']);
});

test.each([
  ['a missing program', 'no-such-program', [], { outcome: 'failed', kind: 'environment' }],
  ['a killed check', 'kill -KILL $$', ['test'], { kind: 'check_failed' }],
])('%s is not remembered', async (_, command, red, outcome) => {
  const sample = new ProofProject({ 'a.txt': '' }, { checks: { test: command } });
  expect(await sample.redOnBase()).toEqual(red);
  expect(await sample.judge({ 'a.txt': 'a' })).toMatchObject(outcome);
  expect(sample.checkouts).toBe(3);
});

test('a program or a setup that only the candidate breaks is its own fault', async () => {
  const files = { 'run.sh': '#!/bin/sh\n', needed: '' };
  const settings = { setup: 'cat needed', checks: { test: './run.sh' } };
  expect(await new ProofProject(files, settings).judge({ 'run.sh': null })).toMatchObject({ kind: 'check_failed' });
  expect(await new ProofProject(files, settings).judge({ needed: null })).toMatchObject({ kind: 'check_failed' });
  expect(await new ProofProject({ 'run.sh': '' }, settings).judge(files)).toMatchObject({ kind: 'environment' });
});

test('reruns name the flaky test and do not save a broken one', async () => {
  const flaky = `const fs = require('fs');
require('node:test').test('wobbles', () => { if (!fs.existsSync('ran')) throw fs.writeFileSync('ran', '') ?? Error(); });`;
  const settings = { checks: { test: { run: NODE.checks.test, reruns: 1 } } };
  const { value } = await new ProofProject({ [FILE]: flaky }, settings).judge({});
  expect(value.checks).toMatchObject([{ flaky: ['wobbles'], counts: { passed: 1, failed: 0 } }]);
  expect(await new ProofProject(RED, settings).judge({})).toMatchObject({ kind: 'check_failed' });
});

test('a test that needed a retry is named although the suite ran again for another', async () => {
  const tests = `const fs = require('fs'), isFirst = !fs.existsSync(process.env.HOME + '/ran') && fs.existsSync('a.txt');
if (isFirst) fs.writeFileSync(process.env.HOME + '/ran', '');
const cases = '<testcase name="retried">' + (isFirst ? '<flakyFailure/>' : '') + '</testcase><testcase name="moody" file="t.js">' + (isFirst ? '<failure/>' : '') + '</testcase>';
fs.writeFileSync('out.xml', '<testsuite>' + cases + '</testsuite>');`;
  const sample = new ProofProject({ 't.js': tests }, { checks: { test: { run: 'node t.js', report: 'out.xml' } } });
  expect((await sample.judge({ 'a.txt': 'A note.' })).value.flaky.sort()).toEqual(['moody', 'retried']);
});

test('a remembered base is run again before the code is accused', async () => {
  const tests = "require('node:test').test('needs a tool', { skip: !process.env.HAS_TOOL }, () => {});";
  const sample = new ProofProject({ [FILE]: tests }, NODE, { env: { HAS_TOOL: '1' } });
  await sample.redOnBase();
  sample.env.HAS_TOOL = '';
  expect((await sample.judge({ 'a.txt': '' })).value.notChecked).toEqual(['The check "test" ran no tests.']);
});

test('a base that was red by accident proves nothing later', async () => {
  const sample = new ProofProject({ 'a.txt': '' }, { checks: { port: 'test -z "$BUSY"' } }, { env: { BUSY: '1' } });
  expect(await sample.redOnBase()).toEqual(['port']);
  sample.env.BUSY = '';
  expect(await sample.judge({ 'a.txt': 'A comment.' }, PROVE)).toMatchObject({ kind: 'unproven' });
});

test('checks are told that nobody is watching', async () => {
  expect((await new ProofProject(GREEN, {}, { env: { CI: '' } }).check('echo "CI=$CI"')).output).toContain('CI=true');
});

const nodeTest = (title, body) => `require('node:test').test('${title}', () => { ${body} });\n`;
const MODULE = 'exports.a = () => {\n  return 1;\n};\nexports.b = () => {\n  return 2;\n};\n';
const CHANGES_A = { 'src/m.js': MODULE.replace('return 1', 'return 0 + 1') };
const PASSES = {
  'src/m.js': MODULE,
  'test/a.test.js': nodeTest('a', "require('assert').equal(require('../src/m.js').a(), 1);"),
};
const ALL = { checks: { test: 'node --test' } };
const failing = (call) => ({
  ...PASSES,
  'test/red.test.js': nodeTest('red', `require('../src/m.js').${call}(); throw new Error('offline');`),
});

test.each([
  ['runs another function of the changed file', failing('b'), {}, ['red']],
  ['runs the changed function', failing('a'), {}, undefined],
  ['runs the changed function, for the hook', failing('a'), { excuses: 'all' }, ['red']],
  ['meets a strict check', failing('b'), { excuses: 'none' }, undefined],
  ['is the only test', { ...failing('b'), 'test/a.test.js': "require('node:test').test.skip('a');" }, {}, undefined],
])('an old failure that %s', async (_, files, policy, excused) => {
  const outcome = await new ProofProject(files, ALL).judge(CHANGES_A, policy);
  expect([outcome.kind, outcome.value?.oldFailures]).toEqual([excused ? undefined : 'check_failed', excused]);
});

test('an old failure hides no later step of its command', async () => {
  const sample = new ProofProject(failing('b'), { checks: { test: "node --test && ! grep -q '0 + 1' src/m.js" } });
  expect(await sample.judge(CHANGES_A)).toMatchObject({
    kind: 'check_failed',
    message: expect.stringContaining('exited with 1'),
  });
});

test.each([
  ['b', { value: { flaky: ['late'] } }],
  ['a', { kind: 'check_failed' }],
])('a test that calls %s and fails once', async (call, outcome) => {
  const once = `const fs = require('fs'), mark = process.env.HOME + '/failed';
    require('../src/m.js').${call}();
    if (fs.existsSync('changed.md') && !fs.existsSync(mark)) throw fs.writeFileSync(mark, '') ?? new Error('late');`;
  const sample = new ProofProject({ ...PASSES, 'test/late.test.js': nodeTest('late', once) }, ALL);
  expect(await sample.judge({ ...CHANGES_A, 'changed.md': '' })).toMatchObject(outcome);
});

test('a quick proof runs the tests that load, read or may start what changed, and all for an unknown file', async () => {
  const files = {
    ...PASSES,
    'rates.txt': '1',
    'unread.txt': '1',
    'posts/a.md': '',
    'test/reads.test.js': nodeTest('reads', "require('fs').readFileSync('rates.txt');"),
    'test/starts.test.js': nodeTest('starts', "require('child_process').execSync('true');"),
    'test/lists.test.js': nodeTest('lists', "require('fs').readdirSync('posts');"),
  };
  const sample = new ProofProject(files, ALL);
  const ran = async (change) => {
    const { value } = await sample.judge(change, { isQuick: true });
    sample.base = sample.git('rev-parse', 'HEAD');
    return value.tests;
  };
  expect(await ran(CHANGES_A)).toEqual({ ran: 2, of: 4 });
  expect(await ran({ 'rates.txt': '2' })).toEqual({ ran: 2, of: 4 });
  expect(await ran({ 'README.md': '' })).toEqual({ ran: 1, of: 4 });
  expect(await ran({ 'unread.txt': '2' })).toEqual({ ran: 4, of: 4 });
  expect(await ran({ 'posts/b.md': '' })).toEqual({ ran: 2, of: 4 });
});

test('a tree that has passed is tested again only where that is asked for', async () => {
  const sample = new ProofProject(PASSES, ALL);
  const first = await sample.judge(CHANGES_A, { reuses: 'verdict' });
  expect([await sample.judge({}, { reuses: 'verdict' }), sample.checkouts]).toEqual([first, 2]);
  expect([await sample.judge({}, { reuses: 'nothing' }), sample.checkouts]).toEqual([first, 4]);
});

test('a suite that starts on neither side is the environment, unless it waits for code', async () => {
  const judge = (body) => new ProofProject({ 'test/a.test.js': body, 'src/m.js': MODULE }, ALL).judge(CHANGES_A);
  expect(await judge("throw new Error('no licence server');")).toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('no licence server'),
  });
  expect(await judge("require('../src/unwritten.js');")).toMatchObject({ kind: 'check_failed' });
});

test('a coverage gate before a second run of the same files holds no added test', async () => {
  const gate = '{ ! grep -q "0 + 1" src/m.js || grep -q more test/a.test.js; }';
  const sample = new ProofProject(PASSES, { checks: { test: `node --test && ${gate} && node --test` } });
  const { value } = await sample.judge({
    ...CHANGES_A,
    'test/a.test.js': PASSES['test/a.test.js'] + nodeTest('more', ''),
  });
  expect(value.testChanges).toEqual([]);
});

test.each([
  ['a row that it reads is added', 'assert.equal(rates.eu, 2);', ['us: 1,', 'us: 1,\n  eu: 3,'], undefined],
  ['a constant beside it changes', "throw new Error('offline');", ['us: 1', 'us: 1 + 0'], ['red']],
  [
    'a comment is added, and its message is random',
    'throw new Error(crypto.randomUUID());',
    ['us: 1,', 'us: 1, // Why.'],
    ['red'],
  ],
])('an old failure where %s', async (_, body, [from, to], excused) => {
  const rates = 'exports.rates = {\n  us: 1,\n};\n';
  const head = "const assert = require('assert'), crypto = require('crypto'), { rates } = require('../src/index.js');";
  const files = {
    ...PASSES,
    'src/rates.js': rates,
    'src/index.js': "module.exports = require('./rates.js');",
    'test/red.test.js': nodeTest('red', head + body),
  };
  expect(
    (await new ProofProject(files, ALL).judge({ 'src/rates.js': rates.replace(from, to) })).value?.oldFailures,
  ).toEqual(excused);
});

test('code that is removed from a file which nothing loads is not measured', async () => {
  const sample = new ProofProject({ ...PASSES, 'src/auth.js': 'guard();\nserve();\n' }, ALL);
  const { value } = await sample.judge({ ...CHANGES_A, 'src/auth.js': 'serve();\n' });
  expect(value.files.map(({ measured }) => measured)).toEqual([false, true]);
});

test("a tool that crashes before any test on both sides is the environment, and the project's own code is not", async () => {
  const judge = (test) =>
    new ProofProject({ 'a.js': '', 'own.js': 'null.a;\n' }, { checks: { test } }).judge({ 'a.js': '1;\n' });
  expect(await judge('node -e "null.a"')).toMatchObject({ kind: 'environment' });
  expect(await judge('node own.js')).toMatchObject({ kind: 'check_failed' });
});

test('a refusal names new failures before those that the base has too', async () => {
  const tests = `const test = require('node:test');
test('old', () => require('../f.js')().b.c);
test('new', () => require('../f.js')().a.c);
`;
  const sample = new ProofProject({ 'f.js': 'module.exports = () => ({ a: 1 });\n', 'test/f.test.js': tests }, ALL);
  const { message } = await sample.judge({ 'f.js': 'module.exports = () => ({});\n' });
  expect(message).toContain('fails: new, old');
});

test('a survivor that only repeats an unrun branch is no gap, also before an "else if"', async () => {
  const source = (first) =>
    `exports.sign = (n) => {\n  if (${first}) {\n    return -1;\n  } else if (n) {\n    return 1;\n  }\n};\n`;
  const project = new ProofProject(
    {
      'a.js': 'exports.sign = () => 1;\n',
      'a.test.js': "require('node:assert').equal(require('./a.js').sign(5), 1);\n",
    },
    { checks: { test: 'node --test' } },
  );
  project.context.mutation.limit = 3;
  const { lines, mutants } = (await project.judge({ 'a.js': source('n < 0') })).value;
  expect(lines.notRun).toEqual([{ file: 'a.js', line: 3 }]);
  expect(mutants.survived.map(({ line }) => line)).not.toContain(2);
});

test("a workspace package's build that is missing on both sides is the environment's fault", async () => {
  const project = new ProofProject(
    {
      '.gitignore': 'dist\nnode_modules\n',
      'low/index.js': '',
      'a.test.js': '',
      'use.js': "require('./node_modules/low/dist/low.js');\n",
    },
    { checks: { test: 'node --test && node use.js' } },
  );
  project.write({ 'low/dist/low.js': '', 'node_modules/.keep': '' });
  symlinkSync('../low', join(project.root, 'node_modules/low'));
  expect(await project.judge({ 'README.md': 'Words.' })).toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('low/dist/low.js, which you have but git ignores'),
  });
});

test('a vendored file inside the product is measured like any other', async () => {
  const project = new ProofProject(
    { 'source/vendor/a.js': 'exports.a = 1;\n', 'a.test.js': "require('./source/vendor/a.js');\n" },
    { checks: { test: 'node --test' } },
  );
  const { files } = (await project.judge({ 'source/vendor/a.js': 'exports.a = 2;\n' })).value;
  expect(files).toMatchObject([{ role: 'code', measured: true }]);
});

test('a base whose tests could not start is run again once the environment is mended', async () => {
  const project = new ProofProject(GREEN);
  const library = join(project.outside, 'library.cjs');
  project.context.settings.checks = { test: `node '${library}' && node --test` };
  writeFileSync(library, "throw new Error('not installed');");
  expect(await project.redOnBase()).toEqual(['test']);
  writeFileSync(library, '');
  expect(await project.redOnBase()).toEqual([]);
});
