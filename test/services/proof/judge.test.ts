import { expect, test } from 'vitest';
import { surveyBase } from '../../../src/services/proof/baseline.ts';
import { BROKEN, GREEN, MENDED, RED, TESTS } from '../../support/samples.ts';
import { Bench } from './bench.ts';

const NODE = { checks: { test: 'node test/clamp.test.js' } };
const MEND = { 'src/clamp.js': MENDED };
const FILE = 'test/clamp.test.js';

test('a fix costs one run of the new code, and one to see the old failure afresh', async () => {
  const bench = new Bench(RED, NODE);
  expect(await surveyBase(bench.context, bench.base)).toEqual({ red: ['lowers high values'] });
  expect((await bench.judge(MEND, true)).value).toEqual({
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
    strength: 'strong',
  });
  expect(await surveyBase(bench.context, 'HEAD')).toEqual({ red: [] });
  expect(bench.checkouts).toBe(3);
});

test('a failing test is named with its file and its output', async () => {
  const outcome = await new Bench(RED, NODE).judge({});
  expect(outcome).toMatchObject({ kind: 'check_failed', message: expect.stringContaining('lowers high values') });
  expect(outcome.findings[0]).toEqual({ file: FILE, message: expect.stringContaining('50 == 10') });
});

test('a changed expectation is passed on with the output of the old test', async () => {
  const { value } = await new Bench(GREEN, NODE).judge({
    'src/clamp.js': BROKEN,
    [FILE]: TESTS.replace('10), 10', '10), 50'),
  });
  expect(value.testChanges).toEqual([
    { file: FILE, message: expect.stringMatching(/was changed.*50 == 10/s), tests: ['lowers high values'] },
  ]);
});

test('a test that passes anyway proves nothing', async () => {
  const change = { 'src/clamp.js': `// Faster.\n${MENDED}`, [FILE]: `${TESTS}test('is idle', () => {});\n` };
  expect(await new Bench(GREEN, NODE).judge(change, true)).toMatchObject({ kind: 'unproven' });
});

test('without a check there is no evidence, and so no proof', async () => {
  const bench = new Bench({ 'a.txt': '' });
  expect((await bench.judge({ 'a.txt': 'a' })).value.checks).toEqual([]);
  expect(await bench.judge({ 'a.txt': 'b' }, true)).toMatchObject({ kind: 'unproven' });
  expect(bench.checkouts).toBe(0);
});

test("a new project's check comes from the candidate", async () => {
  const manifest = JSON.stringify({ scripts: { test: NODE.checks.test } });
  const { value } = await new Bench({ 'README.md': '' }).judge({ ...GREEN, 'package.json': manifest }, true);
  expect(value).toMatchObject({ checks: [{ command: 'npm test' }], testChanges: [] });
  expect(value.redToGreen).toHaveLength(2);
});

test('where only the exit code is seen, the evidence says so and names the check', async () => {
  const { value } = await new Bench({ 'a.txt': '' }, { checks: { ready: 'test -s a.txt' } }).judge({ 'a.txt': 'a' });
  expect(value).toMatchObject({ checks: [{ counts: null }], redToGreen: ['ready'] });
  expect(value.notChecked).toEqual([expect.stringContaining('Only the exit code')]);
});

test('testFiles says what counts as a test, and what does not', async () => {
  const files = { 'want.txt': 'a', 'tests/got.txt': 'a' };
  const settings = { checks: { test: 'grep -qf want.txt tests/got.txt' }, testFiles: ['want.*', '!tests/**'] };
  const { value } = await new Bench(files, settings).judge({ 'want.txt': 'b', 'tests/got.txt': 'b' });
  expect(value.testChanges.map(({ file }) => file)).toEqual(['want.txt']);
});

test.each([
  ['a missing program', 'no-such-program', [], { outcome: 'failed', kind: 'environment' }],
  ['a killed check', 'kill -KILL $$', ['test'], { kind: 'check_failed' }],
])('%s is not remembered', async (_, command, red, outcome) => {
  const bench = new Bench({ 'a.txt': '' }, { checks: { test: command } });
  expect(await surveyBase(bench.context, bench.base)).toEqual({ red });
  expect(await bench.judge({ 'a.txt': 'a' })).toMatchObject(outcome);
  expect(bench.checkouts).toBe(3);
});

test('a program or a setup that only the candidate breaks is its own fault', async () => {
  const files = { 'run.sh': '#!/bin/sh\n', needed: '' };
  const settings = { setup: 'cat needed', checks: { test: './run.sh' } };
  expect(await new Bench(files, settings).judge({ 'run.sh': null })).toMatchObject({ kind: 'check_failed' });
  expect(await new Bench(files, settings).judge({ needed: null })).toMatchObject({ kind: 'check_failed' });
  expect(await new Bench({ 'run.sh': '' }, settings).judge(files)).toMatchObject({ kind: 'environment' });
});

test('reruns name the flaky test and do not save a broken one', async () => {
  const flaky = `const fs = require('fs');
require('node:test').test('wobbles', () => { if (!fs.existsSync('ran')) throw fs.writeFileSync('ran', '') ?? Error(); });`;
  const settings = { checks: { test: { run: NODE.checks.test, reruns: 1 } } };
  const { value } = await new Bench({ [FILE]: flaky }, settings).judge({});
  expect(value.checks).toMatchObject([{ flaky: ['wobbles'], counts: { passed: 1, failed: 0 } }]);
  expect(await new Bench(RED, settings).judge({})).toMatchObject({ kind: 'check_failed' });
});

test('a remembered base is run again before the code is accused', async () => {
  const tests = "require('node:test').test('needs a tool', { skip: !process.env.HAS_TOOL }, () => {});";
  const bench = new Bench({ [FILE]: tests }, NODE, { env: { HAS_TOOL: '1' } });
  await surveyBase(bench.context, bench.base);
  bench.env.HAS_TOOL = '';
  expect((await bench.judge({ 'a.txt': '' })).value.notChecked).toEqual(['The check "test" ran no tests.']);
});

test('a base that was red by accident proves nothing later', async () => {
  const bench = new Bench({ 'a.txt': '' }, { checks: { port: 'test -z "$BUSY"' } }, { env: { BUSY: '1' } });
  expect(await surveyBase(bench.context, bench.base)).toEqual({ red: ['port'] });
  bench.env.BUSY = '';
  expect(await bench.judge({ 'a.txt': 'A comment.' }, true)).toMatchObject({ kind: 'unproven' });
});

test('checks are told that nobody is watching', async () => {
  expect((await new Bench(GREEN, {}, { env: { CI: '' } }).check('echo "CI=$CI"')).output).toContain('CI=true');
});
