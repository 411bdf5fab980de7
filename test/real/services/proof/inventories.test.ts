import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { ProofProject } from '../../../services/proof/proof-project.ts';
import { bun, fromNpm, gradle, gradleRetryPlugin } from './toolchains.ts';

async function withTapRunners(files, settings) {
  const { path } = await fromNpm('ava@6.4.1', 'tap@21.8.0', 'tape@5.11.0');
  const all = { 'package.json': '{}', '.gitignore': 'node_modules\n', ...files };
  return new ProofProject(all, { setup: `ln -s ${dirname(path)} node_modules`, ...settings }, { path });
}

const TAPE = `const test = require('tape');
test('good', (t) => { t.test('inner', (t) => { t.equal(1, 2); t.end(); }); t.end(); });
test.skip('off', (t) => t.end());
`;

test('tape tells of each test and its file', async () => {
  const sample = await withTapRunners({ 'test/a.js': TAPE, 'test/b.js': "require('tape')('open', () => {});" });
  expect(await sample.check('tape test/a.js test/b.js')).toMatchObject({
    tests: [
      'failed test/a.js: good > inner',
      'failed test/b.js: open',
      'passed test/a.js: good',
      'skipped test/a.js: off',
    ],
    badExit: false,
  });
});

test('a known failure under tape lets the rest of the command run, also behind a formatter', async () => {
  const sample = await withTapRunners({ 'a.js': TAPE }, { knownFailures: ['inner'] });
  const run = await sample.check("node a.js > out && ! grep '^not ok' out && echo later");
  expect(run).toMatchObject({ exitCode: 0, broken: [], output: expect.stringContaining('later') });
  expect(run.tests).toEqual(['failed a.js: good > inner', 'passed a.js: good', 'skipped a.js: off']);
});

test.each(['ava', 'ava --no-worker-threads'])(
  '%s tells of each test, and of a file that does not load',
  async (command) => {
    const sample = await withTapRunners({
      'test/a.js': `const test = require('ava');
test('good', (t) => t.pass()); test('bad', (t) => t.is(1, 2)); test.skip('off', () => {}); test.failing('known', (t) => t.fail());`,
      'test/b.js': "require('ava'); require('./nothing');",
    });
    expect(await sample.check(command)).toMatchObject({
      tests: ['failed test/a.js: bad', 'passed test/a.js: good', 'skipped test/a.js: known', 'skipped test/a.js: off'],
      broken: ['test/b.js'],
    });
  },
);

test('ava can leave files and tests out', async () => {
  const tests = "const test = require('ava'); test('one', (t) => t.pass()); test('two', (t) => t.fail());";
  const sample = await withTapRunners({ 'test/a.js': tests, 'test/b.js': tests });
  expect((await sample.check('ava', { files: ['test/a.js'] })).tests).toEqual([
    'failed test/a.js: two',
    'passed test/a.js: one',
  ]);
  const only = { files: ['test/b.js'], tests: [{ name: 'one', title: 'one' }] };
  expect(await sample.check('ava', only)).toMatchObject({ exitCode: 0, tests: ['passed test/b.js: one'] });
});

test('mocha 3 tells of each test and its suites', async () => {
  const files = {
    'test/a.js': "describe('outer', () => { it('good', () => {}); it('bad', () => { throw new Error(); }); });",
  };
  const sample = new ProofProject(files, {}, await fromNpm('mocha@3.5.3'));
  expect(await sample.check('mocha')).toMatchObject({
    tests: ['failed test/a.js: outer > bad', 'passed test/a.js: outer > good'],
    broken: [],
  });
});

test('node-tap tells of each test, and of a file that does not load', async () => {
  const sample = await withTapRunners({
    'test/a.js': `const t = require('tap');
t.pass('loose');
t.test('good', async (t) => { t.pass(); await t.test('inner', async (t) => t.equal(1, 2)); });
t.test('off', { skip: true }, () => {});`,
    'test/b.js': "require('./nothing');",
    'test/helper.js': '',
  });
  expect(await sample.check('tap --disable-coverage')).toMatchObject({
    tests: [
      'failed test/a.js: good > inner',
      'passed test/a.js: good',
      'passed test/a.js: test/a.js',
      'skipped test/a.js: off',
    ],
    broken: ['test/b.js'],
  });
});

test('a script that prints a failure in TAP has failed, whatever its exit code', async () => {
  const sample = new ProofProject({ 'a.js': "console.log('TAP version 13\\nnot ok 1 - sums\\n1..1');" });
  expect(await sample.check('node a.js')).toMatchObject({ exitCode: 0, tests: ['failed a.js: a.js'] });
});

test('bun tells of each test, and of a file that does not load', async () => {
  const files = {
    'app/a.test.ts': `import { describe, expect, test } from 'bun:test';
describe('outer', () => describe('inner', () => { test('bad', () => expect(1).toBe(2)); test('good', () => {}); }));
test.skip('off', () => {});`,
    'app/b.test.ts': "import './nothing';",
  };
  expect(await new ProofProject(files, {}, await bun()).check('cd app && bun test --bail')).toMatchObject({
    tests: [
      'failed app/a.test.ts: outer > inner > bad',
      'passed app/a.test.ts: outer > inner > good',
      'skipped app/a.test.ts: off',
    ],
    broken: ['app/b.test.ts'],
  });
});

test('Gradle tells of the tests of every subproject, also after a failure or a retry', async () => {
  const [toolchain, plugin] = await Promise.all([gradle(), gradleRetryPlugin()]);
  const source = (name, body) => `import org.junit.*;\npublic class ${name} {\n${body}\n}\n`;
  const files = {
    'settings.gradle': "include 'a', 'b'\n",
    'build.gradle': `buildscript { dependencies { classpath files('${plugin}') } }
subprojects {
  apply plugin: 'java'
  apply plugin: 'org.gradle.test-retry'
  test { retry { maxRetries = 1 } }
  repositories { maven { url = uri('${toolchain.repository}') } }
  dependencies { testImplementation 'junit:junit:4.13.2' }
}`,
    'a/src/test/java/ATest.java': source('ATest', '@Test public void bad() { Assert.fail(); }'),
    'b/src/test/java/BTest.java': source(
      'BTest',
      '@Test public void good() throws Exception { Assert.assertFalse(new java.io.File("tried").createNewFile()); }\n@Ignore @Test public void off() {}',
    ),
  };
  const sample = new ProofProject(files, {}, toolchain);
  // Java takes the home folder from the system, not from HOME.
  sample.env.GRADLE_USER_HOME = `${sample.env.HOME}/.gradle`;
  const run = await sample.check('gradle --offline test');
  expect(run.inventory.tests.filter(({ flaky }) => flaky)).toMatchObject([{ name: 'BTest.good' }]);
  expect(run).toMatchObject({
    tests: [
      'failed a/src/test/java/ATest.java: ATest.bad',
      'passed b/src/test/java/BTest.java: BTest.good',
      'skipped b/src/test/java/BTest.java: BTest.off',
    ],
    badExit: false,
  });
});
