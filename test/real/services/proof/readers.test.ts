import { describe, expect, test } from 'vitest';
import { maven } from '../../../services/proof/catalogue/maven.ts';
import { ProofProject } from '../../../services/proof/proof-project.ts';
import { Project } from '../../../support/project.ts';
import { fromNpm, newerNode, TOOLCHAINS } from './toolchains.ts';

/** Any entry makes a runner go on after a failed test. */
const GO_ON = { knownFailures: ['fails'] };

const SUITE = `describe('outer', () => {
  it('twice', () => {});
  it('twice', () => {});
  describe('inner', () => { it('fails', () => { throw new Error('the reason'); }); });
  it.skip('waits', () => {});
  it('spawns', () => {
    const { status } = require('node:child_process').spawnSync('node', ['fixtures/red.js'], { env: { ...process.env, NODE_TEST_CONTEXT: '' } });
    require('node:assert').equal(status, 1);
  });
});
`;
const FIXTURE = { 'fixtures/red.js': "require('node:test').test('of a fixture', () => { throw new Error(); });" };
const SUITE_TESTS = [
  'failed test/a.test.js: outer > inner > fails',
  'passed test/a.test.js: outer > spawns',
  'passed test/a.test.js: outer > twice',
  'passed test/a.test.js: outer > twice',
  'skipped test/a.test.js: outer > waits',
];

const VITEST_CONFIG = {
  'vitest.config.mjs': "export default { test: { reporters: [['json', { outputFile: 'out' }]] } };",
};

function expectReason({ inventory }) {
  expect(inventory.tests.find(({ status }) => status === 'failed').message).toContain('the reason');
}

describe.each([20, 22, 24])('node:test on Node %i', (major) => {
  const files = { ...FIXTURE, 'test/a.test.js': `const { describe, it } = require('node:test');\n${SUITE}` };

  test.each([
    'node --test --test-reporter=dot --test-reporter-destination=out; test -s out',
    'NODE_OPTIONS=--no-warnings node test/a.test.js',
  ])('%s', async (command) => {
    const run = await new ProofProject(files, GO_ON, await newerNode(major)).check(command);
    expect(run).toMatchObject({ tests: SUITE_TESTS, broken: [], exitCode: 0 });
    expectReason(run);
  });

  test('files that do not load, crash or exit', async () => {
    const failing = "require('node:test').test('fails', () => { throw new Error(); });\n";
    const broken = {
      'test/crashes.js': `${failing}setTimeout(() => process.kill(process.pid, 'SIGKILL'), 300);`,
      'test/throws.js': `${failing}throw new Error();`,
      'test/unloadable.mjs': "import './absent.js';",
    };
    const exits = { 'test/exits.js': "require('../exit.js');", 'exit.js': 'process.exit(0);' };
    const run = await new ProofProject({ ...broken, ...exits }, GO_ON, await newerNode(major)).check('node --test');
    expect(new Set(run.broken)).toEqual(new Set(Object.keys(broken)));
    expect(run.inventory.cutShort).toMatchObject([{ file: 'test/exits.js' }]);
  });
});

describe.each([
  {
    runner: 'mocha',
    commands: ['mocha --bail', 'mocha --parallel --jobs 2'],
    config: { '.mocharc.json': '{ "reporter": "json", "reporter-option": "output=out" }' },
  },
  {
    runner: 'jest',
    commands: ['jest --bail', 'NODE_OPTIONS=--experimental-vm-modules jest'],
    config: {
      'jest.config.js': "module.exports = { reporters: ['<rootDir>/own.js'] };",
      'own.js': "module.exports = class { onRunComplete() { require('fs').writeFileSync('out', 'x'); } };",
    },
  },
  {
    runner: 'vitest',
    commands: ['vitest --globals --bail=1', 'vitest run --globals --reporter=junit --outputFile=out'],
    config: VITEST_CONFIG,
  },
])('$runner', ({ runner, commands, config }) => {
  test.each(commands)("%s behind npm, beside the project's reporter", async (command) => {
    const manifest = JSON.stringify({ scripts: { test: command, posttest: 'test -s out' } });
    const files = { ...FIXTURE, ...config, 'package.json': manifest, 'test/a.test.js': SUITE };
    const run = await new ProofProject(files, GO_ON, await TOOLCHAINS[runner]()).check('npm test');
    expect(run).toMatchObject({ tests: SUITE_TESTS, broken: [], exitCode: 0 });
    expectReason(run);
  });

  test('a file that does not load is red beside a failed test', async () => {
    const files = { 'package.json': '{}', 'test/a.test.js': SUITE, 'test/b.test.js': 'syntax error' };
    const run = await new ProofProject(files, GO_ON, await TOOLCHAINS[runner]()).check(commands[0]);
    expect(run.badExit || run.broken.includes('test/b.test.js')).toBe(true);
  });
});

test.each([
  ['mocha@10.8.2', 'mocha'],
  ['jest@29.7.0', 'jest'],
  ['vitest@3.2.7', 'vitest run --globals && test -s out'],
  ['vitest@5.1.2', 'vitest run --globals && test -s out'],
])('%s on Node 24', async (version, command) => {
  const path = `${(await fromNpm(version)).path}:${(await newerNode(24)).path}`;
  const files = { ...FIXTURE, ...VITEST_CONFIG, 'package.json': '{}', 'test/a.test.js': SUITE };
  const run = await new ProofProject(files, GO_ON, { path }).check(command);
  expect(run).toMatchObject({ tests: SUITE_TESTS, broken: [], exitCode: 0 });
});

test.each([
  ['jest', 'jest --passWithNoTests'],
  ['vitest', 'vitest run --passWithNoTests'],
  ['pytest', 'pytest --markers; pytest || true'],
])('%s without any test is not red', async (runner, command) => {
  const run = await new ProofProject({ 'package.json': '{}' }, {}, await TOOLCHAINS[runner]()).check(command);
  expect(run).toMatchObject({ tests: [], broken: [], exitCode: 0 });
});

describe('pytest', () => {
  const files = {
    'test_a.py': `import subprocess, sys, unittest
import pytest

class TestOuter:
    @pytest.mark.parametrize("text", ["a::b", "c.d"])
    def test_each(self, text): pass

class Old(unittest.TestCase):
    def test_fails(self): self.fail("the reason")

@pytest.mark.xfail
def test_expected(): assert False

def test_spawns():
    assert subprocess.run([sys.executable, "-m", "pytest", "fixtures/red.py"]).returncode == 1
`,
    'fixtures/red.py': 'def test_of_a_fixture(): assert False\n',
  };
  const tests = [
    'failed test_a.py: Old::test_fails',
    'passed test_a.py: TestOuter::test_each[a::b]',
    'passed test_a.py: TestOuter::test_each[c.d]',
    'passed test_a.py: test_spawns',
    'skipped test_a.py: test_expected',
  ];

  test.each([
    ['pytest -x --junitxml=out && test -s out', 0],
    ['python3 -m pytest -n 2', 0],
    ['pytest -p no:junitxml', 0],
    ['PYTHONPATH=. pytest', 1],
  ])('%s', async (command, exitCode) => {
    const run = await new ProofProject(files, GO_ON, await TOOLCHAINS.pytest()).check(command);
    expect(run).toMatchObject({ tests, broken: [], exitCode, badExit: false });
    expectReason(run);
  });

  test.each(['pytest', 'PYTHONPATH=. pytest'])('a file that does not load, with %s', async (command) => {
    const sample = new ProofProject({ ...files, 'test_b.py': 'import absent\n' }, GO_ON, await TOOLCHAINS.pytest());
    expect((await sample.check(command)).broken).toEqual(['test_b.py']);
  });
});

test('go test behind make', async () => {
  const tests = (name, body) => `package ${name}\n\nimport "testing"\n\n${body}\n`;
  const files = {
    Makefile: 'test:\n\tgo vet ./a\n\tgo test -failfast ./...\n',
    'go.mod': 'module m\n\ngo 1.21\n',
    'a/a_test.go': tests(
      'a',
      `func TestOuter(t *testing.T) {
	t.Run("fails", func(t *testing.T) { t.Error("the reason") })
	t.Run("twice", func(t *testing.T) {})
	t.Run("twice", func(t *testing.T) { t.Skip() })
}`,
    ),
    'b/b_test.go': tests('b', 'func TestPanics(t *testing.T) { panic(1) }'),
    'c/c_test.go': tests('c', 'func TestBroken(t *testing.T) { absent() }'),
    'd/d.go': 'package d\n',
  };
  const toolchain = await TOOLCHAINS['go test']();
  const run = await new ProofProject(files, {}, { ...toolchain, tools: ['go', 'make'] }).check('make test');
  expect(run.tests).toEqual([
    'failed m/a: TestOuter/fails',
    'failed m/b: TestPanics',
    'passed m/a: TestOuter',
    'passed m/a: TestOuter/twice',
    'skipped m/a: TestOuter/twice#01',
  ]);
  expect(run.broken.sort()).toEqual(['m/b', 'm/c']);
  expect(run.output).toContain('--- FAIL: TestOuter/fails');
  expectReason(run);
});

test.each(['cargo test -q', 'cargo test -- --nocapture --test-threads=1'])('%s in a workspace', async (command) => {
  const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const files = {
    'Cargo.toml': '[workspace]\nmembers = ["one-a", "two"]\nresolver = "2"\n',
    'one-a/Cargo.toml': crate('one-a'),
    'one-a/src/lib.rs':
      '/// ```\n/// one_a::f();\n/// ```\npub fn f() {}\nmod deep;\n#[test] fn same() { println!("noise") }\n',
    'one-a/src/deep.rs':
      '#[test] fn fails() { panic!("the reason") }\n#[test] #[should_panic] fn panics() { panic!() }\n',
    'two/Cargo.toml': crate('two'),
    'two/src/lib.rs': '#[test] #[ignore = "slow"] fn same() {}\n',
    'two/tests/exits.rs': '#[test] fn exits() { std::process::exit(0) }\n',
  };
  const run = await new ProofProject(files, {}, await TOOLCHAINS['cargo test']()).check(command);
  expect(run.tests).toEqual([
    'failed one-a/src/deep.rs: deep::fails',
    'passed one-a/src/deep.rs: deep::panics',
    'passed one-a/src/lib.rs: one-a/src/lib.rs - f',
    'passed one-a/src/lib.rs: same',
    'skipped two/src/lib.rs: same',
  ]);
  expect(run.broken).toEqual(['two/tests/exits.rs']);
});

test('Maven', async () => {
  const other = 'src/test/java/sample/OtherTest.java';
  const text = `package sample;
public class OtherTest {
  @org.junit.BeforeClass public static void prepare() { throw new IllegalStateException(); }
  @org.junit.Test public void never() {}
}`;
  const run = await new ProofProject({ ...maven.files, [other]: text }, GO_ON, await TOOLCHAINS.Maven()).check(
    'mvn -B -o test',
  );
  expect(run).toMatchObject({ broken: [other], exitCode: 0 });
  expect(run.tests).toEqual([
    'failed src/test/java/sample/SumTest.java: sample.SumTest.negatives',
    'passed src/test/java/sample/SumTest.java: sample.SumTest.positives',
  ]);
});

test("a library that Maven can fetch on neither side is the environment's fault, and code that does not compile is not", async () => {
  const judge = async (files) =>
    new ProofProject({ ...maven.files, ...files }, maven.config, await TOOLCHAINS.Maven()).judge({ 'a.txt': 'a' });
  expect(await judge({ 'pom.xml': maven.files['pom.xml'].replace('4.13.2', '0.0.404') })).toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('junit:junit:jar:0.0.404'),
  });
  expect(await judge({ 'src/main/java/sample/Sum.java': 'class {' })).toMatchObject({ kind: 'check_failed' });
});

test('a runner on which the watcher crashes is not blamed on the change, and passes with a report', async () => {
  const runner = `const runner = Object.assign(new (require('events'))(), { suite: { root: true }, runSuite() {} });
runner.emit('start');
require('fs').writeFileSync('out.tap', '1..1\\nok 1 - works\\n');`;
  const statusWith = async (check) => {
    const project = new Project({
      files: { '.gitignore': 'out.tap', 'run.js': runner },
      config: { checks: { test: check } },
    });
    project.write({ 'README.md': 'New.' });
    const { status, failure } = await project.json('check');
    return failure ?? status;
  };
  expect(await statusWith('node run.js')).toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('"report"'),
  });
  expect(await statusWith({ run: 'node run.js', report: 'out.tap' })).toBe('checked');
});
