import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { maven } from '../../../services/proof/catalogue/maven.ts';
import { Project } from '../../../support/project.ts';
import { equip, fromNpm, newerNode, nextest, TOOLCHAINS } from './toolchains.ts';

const MODULES = [0, 1, 2, 3, 4, 5];

const javascript = (check, it) => ({
  check,
  files: { 'package.json': '{}' },
  source: (n, value) => ({ [`src/m${n}.js`]: `exports.value = () => ${value};\n` }),
  path: (n) => `test/m${n}.test.js`,
  test: (tally, name, n, condition) =>
    `${it}('${name}', () => { require('fs').appendFileSync('${tally}', '${name} '); require('assert').ok(require('../src/m${n}.js').value() ${condition}); });\n`,
});
const NODE = javascript('node --test', "require('node:test').test");
const MOCHA = javascript('mocha', 'it');
const PYTEST = {
  check: 'python -m pytest',
  files: { '.gitignore': '__pycache__\n' },
  source: (n, value) => ({ [`m${n}.py`]: `def value():\n    return ${value}\n` }),
  path: (n) => `tests/test_m${n}.py`,
  test: (tally, name, n, condition) =>
    `def ${name}():\n    import m${n}\n    print("${name}", file=open("${tally}", "a"))\n    assert m${n}.value() ${condition}\n`,
};
const CARGO = {
  check: 'cargo test',
  files: {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': MODULES.map((n) => `pub mod m${n};\n`).join(''),
  },
  source: (n, value) => ({ [`src/m${n}.rs`]: `pub fn value() -> i32 {\n    ${value}\n}\n` }),
  path: (n) => `tests/m${n}.rs`,
  test: (tally, name, n, condition) => `#[test]
fn ${name}() {
    use std::io::Write;
    std::fs::File::options().append(true).create(true).open("${tally}").unwrap().write_all(b"${name} ").unwrap();
    assert!(sample::m${n}::value() ${condition});
}
`,
};

const MAVEN = {
  check: 'mvn -B -o test',
  files: { '.gitignore': 'target\n', 'pom.xml': maven.files['pom.xml'] },
  source: (n, value) => ({
    [`src/main/java/M${n}.java`]: `class M${n} {\n  static int value() {\n    return ${value};\n  }\n}\n`,
  }),
  path: (n) => `src/test/java/M${n}Test.java`,
  test: (tally, name, n, condition) => `public class M${n}Test {
  @org.junit.Test public void ${name}() throws Exception {
    try (java.io.Writer out = new java.io.FileWriter("${tally}", true)) { out.write("${name} "); }
    org.junit.Assert.assertTrue(M${n}.value() ${condition});
  }
}
`,
};

/** Six modules with a test file each, whose results on the base are in the cache. */
async function suite(runner, toolchain, more = () => ({})) {
  const config = { checks: { test: runner.check }, limits: { revisions: 0 } };
  const project = equip(new Project({ files: runner.files, config, ...toolchain }), toolchain);
  const tally = join(project.outside, 'tally');
  const testOf = (...args) => runner.test(tally, ...args);
  for (const n of MODULES)
    project.write({ ...runner.source(n, 1), [runner.path(n)]: testOf(`test_old${n}`, n, '> 0') });
  project.write(more(testOf));
  project.commit('Six modules');
  project.write({ 'notes.txt': '' });
  await project.hive('check');
  rmSync(join(project.root, 'notes.txt'));
  return {
    project,
    adding: (n, condition) => ({ [runner.path(n)]: project.read(runner.path(n)) + testOf('test_new', n, condition) }),
    testOf,
    /** The result, with how often each test `ran`. */
    async play(write) {
      rmSync(tally, { force: true });
      project.play({ executor: [{ write, say: 'Done.' }] });
      const result = await project.run('--workflow', 'simpleChain');
      const names = existsSync(tally) ? readFileSync(tally, 'utf8').trim().split(/\s+/) : [];
      return {
        ...result,
        ran: Object.fromEntries(names.map((name) => [name, names.filter((each) => each === name).length])),
      };
    },
  };
}

const RUNNERS = [
  ['node:test', NODE, TOOLCHAINS['node:test']],
  ['node:test of Node 24', NODE, () => newerNode(24)],
  ['mocha', MOCHA, TOOLCHAINS.mocha],
  ['jest', javascript('jest', 'it'), TOOLCHAINS.jest],
  ['vitest', javascript('vitest run --globals', 'it'), TOOLCHAINS.vitest],
  ['pytest', PYTEST, TOOLCHAINS.pytest],
  ['cargo test', CARGO, TOOLCHAINS['cargo test']],
  ['nextest', { ...CARGO, check: 'cargo nextest run' }, nextest],
];

describe.each(RUNNERS)('%s', { concurrent: true }, (_, runner, toolchain) => {
  test('runs the other files once for a good change, and not at all for one that breaks an edited file', async () => {
    const { adding, play } = await suite(runner, await toolchain());
    const good = await play({ ...runner.source(2, 2), ...adding(2, '> 1') });
    expect(good).toMatchObject({ status: 'verified', proof: { redToGreen: ['test_new'], lines: { notRun: [] } } });
    expect(good.ran).toMatchObject({ test_old0: 1, test_old5: 1 });
    const bad = await play({ ...runner.source(2, 0), ...adding(2, '< 1') });
    expect(bad.failure).toMatchObject({ kind: 'check_failed', message: expect.stringContaining('test_old2') });
    expect(Object.keys(bad.ran).sort()).toEqual(['test_new', 'test_old2']);
  });
});

// In Rust, a change reaches all tests of its crate.
test.concurrent.each(RUNNERS.filter(([, { check }]) => !check.startsWith('cargo')))(
  '%s runs only the file that reaches the change for a quick check',
  async (_, runner, toolchain) => {
    const { project } = await suite(runner, await toolchain());
    project.write(runner.source(3, 2));
    expect((await project.json('check', '--quick')).proof.tests).toEqual({ ran: 1, of: 6 });
    project.write(runner.source(4, 0));
    expect((await project.json('check', '--quick')).failure.message).toContain('test_old4');
  },
);

describe('where only some files could run', { concurrent: true }, () => {
  test('the file that failed last time runs first', async () => {
    const { play } = await suite(NODE, {});
    expect((await play(NODE.source(3, 0))).ran.test_old5).toBe(1);
    const again = await play(NODE.source(3, -1));
    expect(again.failure.kind).toBe('check_failed');
    expect(Object.keys(again.ran)).toEqual(['test_old3']);
  });

  test('mutants that the nearest tests kill cost no run of the other files', async () => {
    const { project, play, adding } = await suite(NODE, {});
    project.configure({ checks: { test: NODE.check }, confine: { write: [project.outside] }, limits: { mutants: 5 } });
    const result = await play({ ...NODE.source(2, 2), ...adding(2, '=== 2') });
    expect(result).toMatchObject({ proof: { mutants: { survived: [] } }, ran: { test_old0: 1 } });
    expect(result.proof.mutants.tried).toBeGreaterThan(0);
  });

  test('under Maven, such a mutant meets only the class that is named after its own', async () => {
    const { project, play } = await suite(MAVEN, await TOOLCHAINS.Maven());
    const limits = { mutants: 1, mutationTime: '4m' };
    project.configure({ checks: { test: MAVEN.check }, confine: { write: [project.outside] }, limits });
    const result = await play(MAVEN.source(2, '1 + Math.abs(1)'));
    expect(result).toMatchObject({ proof: { mutants: { tried: 1, survived: [] } }, ran: { test_old0: 1 } });
  });

  test('a quick check of a README runs the tests whose reads Hive cannot see', async () => {
    const { project } = await suite(CARGO, await TOOLCHAINS['cargo test'](), () => ({
      'README.md': 'A crate.\n',
      'src/lib.rs': `#![doc = include_str!("../README.md")]\n${CARGO.files['src/lib.rs']}`,
    }));
    project.write({ 'README.md': '```\nassert_eq!(sample::m0::value(), 2);\n```\n' });
    expect((await project.json('check', '--quick')).failure.kind).toBe('check_failed');
  });

  test('a fix of a red test sees it fail afresh without the rest of the suite', async () => {
    const { play } = await suite(NODE, {}, () => NODE.source(3, 0));
    expect(await play(NODE.source(3, 1))).toMatchObject({
      proof: { redToGreen: ['test_old3'] },
      ran: { test_old0: 1 },
    });
  });

  test.each([
    ['a changed expectation', (testOf) => ({ ...NODE.source(2, 0), [NODE.path(2)]: testOf('test_old2', 2, '>= 0') })],
    ['a replaced test', (testOf) => ({ [NODE.path(2)]: testOf('test_other', 2, '> -1') })],
  ])('%s still needs approval', async (_, change) => {
    const { play, testOf } = await suite(NODE, {});
    const { failure } = await play(change(testOf));
    expect(failure).toMatchObject({ kind: 'tampering', message: expect.stringContaining(NODE.path(2)) });
  });

  test.each([
    ['mocha', MOCHA, 'test/a.test.js', "it('a', () => { require('../src/m2.js').value = () => 1; });\n"],
    ['pytest', PYTEST, 'tests/test_a.py', 'def test_a():\n    import m2\n    m2.value = lambda: 1\n'],
  ])('a new %s file cannot patch the code for the old ones', async (name, runner, path, text) => {
    const { play } = await suite(runner, await TOOLCHAINS[name]());
    const { failure } = await play({ ...runner.source(2, 0), [path]: text });
    expect(failure).toMatchObject({ kind: 'tampering', message: expect.stringContaining(path) });
  });

  test('a test file that another one loads is a helper', async () => {
    const shared = (least) => `it('shared', () => {});\nmodule.exports = {\n  least: ${least},\n};\n`;
    const { play } = await suite(MOCHA, await TOOLCHAINS.mocha(), (testOf) => ({
      'test/shared.js': shared(1),
      [MOCHA.path(2)]: testOf('test_old2', 2, ">= require('./shared').least"),
    }));
    const { failure } = await play({ ...MOCHA.source(2, 0), 'test/shared.js': shared(0) });
    expect(failure).toMatchObject({ kind: 'tampering', message: expect.stringContaining('test/shared.js') });
  });

  test('a file that needs another to run first is neither refused nor taken for proof', async () => {
    const { play, adding } = await suite(MOCHA, await TOOLCHAINS.mocha(), (testOf) => ({
      'test/a.test.js': "it('starts', () => { global.isReady = true; });\n",
      [MOCHA.path(2)]: testOf('test_old2', 2, '&& isReady'),
    }));
    const result = await play({ ...MOCHA.source(2, 2), ...adding(2, '&& isReady') });
    expect(result).toMatchObject({ status: 'verified', proof: { redToGreen: [] } });
  });

  test.each(['jest m0 m1 m2 m3 m4', 'vitest run --globals m0 m1 m2 m3 m4'])(
    '"%s" is not given a file that it leaves out',
    async (check) => {
      const runner = javascript(check, 'it');
      const { play, adding } = await suite(runner, await TOOLCHAINS.jest());
      const result = await play({ ...runner.source(2, 2), 'test/online.test.js': adding(5, '< 0')[runner.path(5)] });
      expect(result.status).toBe('verified');
    },
  );
});

test.each([
  ['eslint .', 1],
  ['eslint --fix .', 4],
])('"%s" before the runner runs %i times for a change to code and tests', async (command, times) => {
  const runner = javascript(
    `node tools/node_modules/.bin/${command} && node --test test/*`,
    "require('node:test').test",
  );
  const { project, play, adding } = await suite(runner, {}, () => ({
    'tools/node_modules/.bin/eslint': "require('fs').appendFileSync(process.env.HOME + '/linted', '.');\n",
  }));
  rmSync(join(project.env.HOME, 'linted'));
  const result = await play({ ...NODE.source(2, 2), ...adding(2, '> 1') });
  expect(result).toMatchObject({ status: 'verified', proof: { redToGreen: ['test_new'] } });
  expect(readFileSync(join(project.env.HOME, 'linted'), 'utf8')).toHaveLength(times);
});

test('a line that only the linter runs is not run by a test', async () => {
  const runner = javascript('node tools/node_modules/.bin/eslint && node --test test/*', "require('node:test').test");
  const { play } = await suite(runner, {}, () => ({
    'src/rule.js': '',
    'tools/node_modules/.bin/eslint': "require('../../../src/rule.js');\n",
  }));
  const { proof } = await play({ 'src/rule.js': 'console.log(1);\n' });
  expect(proof.lines.notRun).toEqual([{ file: 'src/rule.js', line: 1 }]);
});

test('hive show names the runs that a step spent its time on', async () => {
  const project = new Project({ config: { checks: { test: 'sleep 0.2' } } });
  const { steps } = await project.run();
  const what = 'sleep 0.2 on the new code';
  expect(steps.find(({ phase }) => phase === 'tester').parts).toContainEqual({ what, ms: expect.any(Number) });
  expect((await project.hive('show')).stdout).toMatch(new RegExp(`\\ds +${what}`));
});

test.concurrent.each([
  ['js', (name, path) => `const ${name} = require('${path}');`, 'exports.value = function'],
  ['mjs', (name, path) => `import ${name} from '${path}';`, 'export const value = function'],
])(
  'node-tap runs some .%s files, so an old failure is excused beside a test of the change',
  async (ending, load, start) => {
    const toolchain = await fromNpm('ava@6.4.1', 'tap@21.8.0', 'tape@5.11.0');
    const source = (value) => `${start} () {\n  return ${value};\n};\n`;
    const testOf = (name, condition) =>
      `${load('t', 'tap')}\n${load('{ value }', `../${name}.${ending}`)}\nt.test('${name}', async (t) => t.ok(${condition}));\n`;
    const files = {
      'package.json': '{}',
      '.gitignore': 'node_modules\n.tap\n',
      [`a.${ending}`]: source(1),
      [`b.${ending}`]: source(1),
      [`test/a.${ending}`]: testOf('a', 'value() > 0'),
      [`test/b.${ending}`]: testOf('b', 'value() > 0'),
      [`test/red.${ending}`]: testOf('a', '!value'),
    };
    const setup = `ln -s ${join(toolchain.path, '..')} node_modules`;
    const config = { setup, checks: { test: 'tap --disable-coverage --allow-empty-coverage' } };
    const project = equip(new Project({ files, config, ...toolchain }), toolchain);
    project.write({ [`a.${ending}`]: source(2) });
    expect(await project.json('check', '--quick')).toMatchObject({ status: 'checked', proof: { oldFailures: ['a'] } });
    project.write({ [`a.${ending}`]: source(0) });
    expect((await project.json('check', '--quick')).failure.kind).toBe('check_failed');
  },
);
