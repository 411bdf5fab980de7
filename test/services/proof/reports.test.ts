import { expect, test } from 'vitest';
import { ProofProject } from './proof-project.ts';

const SUITE = `const { describe, it } = require('node:test');
describe('a & b', () => {
  it('passes', () => {});
  it('fails', () => { throw new Error('no'); });
  it.skip('waits', () => {});
});`;
const written = (text) => new ProofProject({ made: text }).check({ run: 'cp made report', report: 'report' });

test.each([
  ['junit', ['failed test: fails', 'passed test: passes', 'skipped test: waits']],
  ['tap', ['failed : a & b > fails', 'passed : a & b', 'passed : a & b > passes', 'skipped : a & b > waits']],
])('a real %s report is read through a glob', async (format, tests) => {
  const run = `mkdir -p out/deep; node --test-reporter=${format} a.js > out/deep/report.txt`;
  const result = await new ProofProject({ 'a.js': SUITE }).check({ run, report: 'out/**/*.txt' });
  expect(result).toMatchObject({ tests, broken: [], exitCode: 1, badExit: false });
});

test.each([
  [
    '\uFEFF<?xml version="1.0"?>\r\n<testsuite><testcase name="1 &lt; 2" file="a.rb"/></testsuite>',
    'passed a.rb: 1 < 2',
  ],
  [
    '<testsuites><testsuite/><testsuite><testcase name="007"><error/></testcase></testsuite></testsuites>',
    'failed : 007',
  ],
  ['\uFEFF1..1\r\nnot ok 1 - later # TODO\r\n', 'skipped : later'],
])('%j is read', async (text, line) => {
  expect(await written(text)).toMatchObject({ tests: [line], broken: [] });
});

test.each([
  '<testsuite><testcase name="a"/>',
  '1..2\nok 1 - a\n',
  'ok 1 - a\nBail out! no database\n',
  'All fine.',
  '',
])('%j is no evidence', async (text) => {
  expect((await written(text)).broken).toContain('');
});

test("a failure that gives no reason, as CTest's, has what the test printed", async () => {
  const xml =
    '<testsuite><testcase name="a"><failure message=""/><system-out>1 is not 2</system-out></testcase></testsuite>';
  expect((await written(xml)).inventory.tests).toMatchObject([{ status: 'failed', message: '1 is not 2' }]);
});

test('a committed report is not taken for a new one', async () => {
  const { inventory } = await new ProofProject({ report: '1..1\nok 1 - a\n' }).check({ run: 'true', report: 'report' });
  expect(inventory).toMatchObject({ tests: [], broken: [{ message: 'The check wrote no report at report.' }] });
});
