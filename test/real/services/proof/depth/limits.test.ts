import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../../../../support/eventually.ts';
import { Project } from '../../../../support/project.ts';
import { equip, TOOLCHAINS } from '../toolchains.ts';

const CODE = 'exports.f = (n) => {\n  if (n === 1) {\n    return 10;\n  }\n  return 20;\n};\n';
const nodeTest = (body) =>
  `const assert = require('node:assert');\nrequire('node:test')('t', async () => {\n${body}\n});\n`;
const BOTH = nodeTest("assert.deepEqual([1, 2].map(require('../a.js').f), [10, 20]);");

function projectWith(change, config = {}, toolchain = {}) {
  const limits = { mutants: 0, mutationTime: '4m', ...config.limits };
  const files = { '.gitignore': 'dist\n', 'setup.cfg': '', 'package.json': '{}', 'a.js': '' };
  const project = equip(new Project({ ...toolchain, files, config: { ...config, limits } }), toolchain);
  project.write(change);
  return project;
}

async function proofOf(project) {
  const { json, stderr } = await project.hive('check', '--json');
  expect(json.status, stderr).toBe('checked');
  return json.proof;
}

test.each([
  ['a thread', "await require('events').once(new (require('worker_threads').Worker)(SCRIPT, { eval: true }), 'exit');"],
  [
    'a process without variables',
    "require('child_process').execFileSync(process.execPath, ['-e', SCRIPT], { env: {} });",
  ],
  [
    'a process that is killed',
    "require('child_process').spawnSync(process.execPath, ['-e', SCRIPT + ';process.kill(process.pid, 9)']);",
  ],
  [
    'a build without a map',
    "fs.mkdirSync('dist', { recursive: true }); fs.writeFileSync('dist/b.js', '\\n' + fs.readFileSync('a.js')); require('../dist/b.js').f(1);",
  ],
])('a line that ran only in %s has run', async (_where, body) => {
  const start = `const fs = require('fs'), SCRIPT = "require('./a.js').f(1)"; require('../a.js');`;
  const { lines } = await proofOf(projectWith({ 'a.js': CODE, 'test/a.js': nodeTest(start + body) }));
  expect(lines).toEqual({ changed: 4, notRun: [{ file: 'a.js', line: 5 }] });
});

test('a line that ran only in a Python script has run', async () => {
  const change = {
    'a.py': 'import sys\nif sys.argv[1:]:\n    print(1)\nelse:\n    print(2)\n',
    'test_a.py': 'import subprocess, sys\ndef test_a():\n    subprocess.check_call([sys.executable, "-I", "a.py"])\n',
  };
  const { lines } = await proofOf(projectWith(change, { checks: { test: 'pytest' } }, await TOOLCHAINS.pytest()));
  expect(lines.notRun).toEqual([{ file: 'a.py', line: 3 }]);
});

test('Go code that does not compile with marks is judged without them', async () => {
  const change = {
    'go.mod': 'module a\n\ngo 1.20\n',
    'a.go': 'package a\n\nvar hiveOs = 1\n\nfunc F() int {\n\treturn hiveOs\n}\n',
    'a_test.go': 'package a\n\nimport "testing"\n\nfunc TestF(t *testing.T) {\n\tif F() != 1 {\n\t\tt.Fail()\n\t}\n}\n',
  };
  const proof = await proofOf(
    projectWith(change, { checks: { test: 'go test ./...' } }, await TOOLCHAINS['go test']()),
  );
  expect(proof).toMatchObject({ lines: null, strength: 'unknown' });
});

test('code that the tests see only as setup built it is not measured', async () => {
  const setup = `node -e "fs.mkdirSync('dist'); fs.copyFileSync('a.js', 'dist/a.js')"`;
  const change = { 'a.js': CODE, 'test/a.js': BOTH.replace('../a', '../dist/a') };
  const proof = await proofOf(projectWith(change, { setup, limits: { mutants: 1 } }));
  expect(proof).toMatchObject({ lines: null, mutants: null, strength: 'unknown' });
});

test('mutants that have no time are not passed over in silence', async () => {
  const project = projectWith({ 'a.js': CODE, 'test/a.js': BOTH }, { limits: { mutants: 5, mutationTime: '1ms' } });
  expect(await project.json('check')).toMatchObject({
    proof: { mutants: null },
    notChecked: [expect.stringMatching(/^No mutant was tried \(\d+ found\).*mutationTime over \d+s/)],
  });
});

test('a file that nothing loads is untested', async () => {
  const proof = await proofOf(projectWith({ 'a.js': CODE, 'test/a.js': nodeTest('') }, { limits: { mutants: 5 } }));
  expect([proof.strength, proof.mutants, proof.lines?.notRun.map(({ line }) => line)]).toEqual([
    'untested',
    null,
    [1, 2, 3, 5],
  ]);
});

test('a mutant that hangs is killed, and one that does not compile is not counted', async () => {
  const code = 'exports.f = (n) => {\n  while (n) n--;\n  return n + 1;\n};\n';
  const compiler = "process.exit(+/n - 1/.test(fs.readFileSync('a.js')))";
  const config = { checks: { test: `node -e "${compiler}" && node --test` }, limits: { mutants: 20 } };
  const change = { 'a.js': code, 'test/a.js': nodeTest("assert.equal(require('../a.js').f(2), 1);") };
  expect((await proofOf(projectWith(change, config))).mutants).toEqual({ tried: 3, survived: [], untried: 0 });
});

test('tests that pass only unconfined kill no mutant, and the result gives the line that allows them', async () => {
  const change = { 'a.js': CODE, 'test/a.js': `require('fs').writeFileSync(process.env.HOME + '/note', '');\n${BOTH}` };
  expect(await projectWith(change, { limits: { mutants: 2 } }).json('check')).toMatchObject({
    proof: { mutants: null, strength: 'partial' },
    notChecked: [expect.stringContaining('confine: {write: [~/note]}')],
  });
});

test.each([
  ['node:test', 'node --test', "require('node:test')"],
  ['mocha', 'mocha', 'it'],
  ['jest', 'jest', 'it'],
  ['vitest', 'vitest run --globals', 'it'],
])('%s runs only the nearest tests while they kill', async (runner, check, it) => {
  const project = projectWith(
    {},
    { checks: { test: check }, confine: false, limits: { mutants: 1 } },
    await TOOLCHAINS[runner](),
  );
  const log = join(project.outside, 'far');
  const far = `${it}('far', () => require('fs').appendFileSync(${JSON.stringify(log)}, String(/false/.test(require('fs').readFileSync('a.js')))));`;
  project.write(Object.fromEntries([1, 2, 3].map((n) => [`test/far${n}.test.js`, far])));
  project.commit('Far tests');
  project.write({
    'a.js': CODE,
    'test/near.test.js': `${it}('near', () => require('assert').equal(require('../a.js').f(1), 10));`,
  });
  expect((await proofOf(project)).mutants).toMatchObject({ tried: 1, survived: [] });
  expect(readFileSync(log, 'utf8')).toMatch(/^(false)+$/);
});

test.each([
  ['confined', {}],
  ['in the sandbox where it is not confined', { sandbox: true, confine: false }],
])('a mutant runs %s', async (_, config) => {
  const escapes = "if (require('../a.js').f(1) !== 10) require('fs').writeFileSync(process.env.HOME + '/escaped', '');";
  const project = projectWith(
    { 'a.js': CODE, 'test/a.js': nodeTest(escapes) },
    { ...config, limits: { mutants: 1 } },
    { tools: ['bwrap', 'socat', 'rg', 'which'] },
  );
  expect(await proofOf(project)).toMatchObject({ mutants: { tried: 1 }, lines: { notRun: [{ line: 5 }] } });
  expect(existsSync(join(project.env.HOME, 'escaped'))).toBe(false);
});

test('no mutant stays in a checkout after Hive is killed', async () => {
  const project = projectWith({}, { confine: false, limits: { mutants: 1 } });
  const note = join(project.outside, 'mutant');
  const waits = `if (require('../a.js').f(1) !== 10) { require('fs').writeFileSync(${JSON.stringify(note)}, require.resolve('../a.js')); await new Promise(() => setInterval(() => {}, 1000)); }`;
  project.write({ 'a.js': CODE, 'test/a.js': nodeTest(waits) });
  const { child } = project.start(['check']);
  const file = await eventually(() => readFileSync(note, 'utf8') || Promise.reject(new Error('No mutant yet.')));
  child.kill('SIGKILL');
  await eventually(() => expect(existsSync(file)).toBe(false));
  expect(readFileSync(join(project.root, 'a.js'), 'utf8')).toBe(CODE);
});
