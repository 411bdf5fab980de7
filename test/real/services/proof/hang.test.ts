import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { BROKEN, RED, writes } from '../../../support/samples.ts';
import { equip, TOOLCHAINS } from './toolchains.ts';

const config = { checks: { test: 'node test/clamp.test.js' }, limits: { stepTimeout: '8s', retries: 0 } };
const ENDLESS = { 'src/clamp.js': `for (;;);\n${BROKEN}` };

test('a change that mends an endless loop is verified, and the result says what was not seen', async () => {
  const run = await new Project({ files: { ...RED, ...ENDLESS }, config }).run();
  expect(run).toMatchObject({ status: 'verified', notChecked: [expect.stringContaining('killed on the base')] });
});

test('a change that brings one is not', async () => {
  const run = await new Project({ config, turns: { executor: [writes(ENDLESS)] } }).run();
  expect(run.failure).toMatchObject({ phase: 'tester', kind: 'timeout' });
});

test("a new test that hangs on the old code does not take the step's whole time", async () => {
  const project = new Project({
    files: { 'a.js': 'exports.end = () => {};\n', 'test/old.test.js': "require('node:test')('old', () => {});\n" },
  });
  project.write({
    'a.js': 'exports.end = clearInterval;\n',
    'test/new.test.js': "require('node:test')('ends', () => require('../a.js').end(setInterval(() => {}, 1000)));\n",
  });
  expect((await project.json('check')).status).toBe('checked');
});

test('a failed test that keeps its runner alive is reported as that test', async () => {
  const toolchain = await TOOLCHAINS.mocha();
  const files = {
    'a.js': 'exports.value = 1;\n',
    'test/a.js': `it('closes', () => {
  const timer = setInterval(() => {}, 1000);
  require('assert').equal(require('../a.js').value, 1);
  clearInterval(timer);
});\n`,
  };
  const project = equip(new Project({ files, config: { checks: { test: 'mocha' } } }), toolchain);
  project.write({ 'a.js': 'exports.value = 2;\n' });
  expect((await project.json('check')).failure).toMatchObject({
    kind: 'check_failed',
    message: '`mocha` fails: closes',
  });
});

test('a quick check refuses such a test without a run of the others', async () => {
  const project = new Project({ files: { 'a.js': 'exports.value = 1;\n' } });
  const log = join(project.outside, 'others');
  project.write({
    'test/a.js': `require('node:test')('closes', () => {
  const timer = setInterval(() => {}, 1000);
  require('assert').equal(require('../a.js').value, 1);
  clearInterval(timer);
});\n`,
    'test/b.js': `require('node:test')('other', () => require('fs').appendFileSync(${JSON.stringify(log)}, '.'));\n`,
  });
  project.commit('Two tests');
  project.write({ 'a.js': 'exports.value = 2;\n' });
  expect((await project.json('check', '--quick')).failure).toMatchObject({
    message: expect.stringContaining('closes'),
  });
  expect(readFileSync(log, 'utf8')).toBe('.');
});
