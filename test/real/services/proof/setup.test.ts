import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { RED, TASK, TESTS } from '../../../support/samples.ts';
import { program } from '../../support/conda.ts';
import { equip, TOOLCHAINS } from './toolchains.ts';

const needing = (name, more = {}) => ({
  ...RED,
  '.gitignore': 'local\nnode_modules\n',
  'test/clamp.test.js': `require('${name}');\n${TESTS}`,
  ...more,
});
const LOCAL = needing('../local/settings', { 'local/settings.js': '' });

test('an ignored file that the tests need costs no revision, and the work goes on once it is copied', async () => {
  const project = new Project({ files: LOCAL });
  const { failure } = await project.run();
  expect(failure).toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('copy: ["local/settings.js"]'),
  });
  expect(project.calls('executor')).toHaveLength(1);
  project.configure({ copy: ['local/settings.js'] });
  project.play({ executor: [{ say: { status: 'unchanged', reason: 'It is complete.' } }] });
  const [, text] = /hive continue "(.*)"/.exec(failure.message);
  expect((await project.hive('continue', text, '--json')).json.status).toBe('verified');
});

test.each([
  ['a listed package', needing('left-pad', { 'package.json': '{"dependencies":{"left-pad":"^1"}}' }), 'environment'],
  ['a package that is not listed', needing('left-pad'), 'check_failed'],
  ['code that is not written yet', needing('../src/new.js'), 'check_failed'],
])('tests that cannot load without %s', async (_, files, kind) => {
  const project = new Project({ files, config: { setup: 'true' } });
  project.write({ 'notes.txt': '' });
  expect((await project.hive('check', '--json')).json.failure.kind).toBe(kind);
});

test.each([
  ['Left-Pad==1', 'pip install -r requirements.txt'],
  ['Left-Pad==1; python_version < "3"', 'pip install left_pad'],
])('a Python package that is listed as %s but not installed gets its line for setup', async (entry, install) => {
  const files = { 'requirements.txt': `${entry}\r\n`, 'test_a.py': 'import left_pad\n' };
  const project = new Project({ files, config: { checks: { test: 'python3 -m unittest' } }, tools: ['python3'] });
  project.write({ 'notes.txt': '' });
  expect((await project.hive('check', '--json')).json.failure.message).toContain(install);
});

test.each([
  ['example.com/gone', 'require example.com/gone v1.0.0', /^environment .*the module example\.com\/gone,/],
  ['m/unwritten', '', /^check_failed /],
])('Go tests that cannot import %s', async (name, requirement, expected) => {
  const hash = `h1:${'A'.repeat(43)}=`;
  const files = {
    'go.mod': `module m\n\ngo 1.21\n\n${requirement}\n`,
    'go.sum': `example.com/gone v1.0.0 ${hash}\nexample.com/gone v1.0.0/go.mod ${hash}\n`,
    'm_test.go': `package m\n\nimport _ "${name}"\n`,
  };
  const toolchain = await TOOLCHAINS['go test']();
  const config = { checks: { test: 'GOPROXY=file:///none go test ./...' } };
  const project = equip(new Project({ files, config, ...toolchain }), toolchain);
  project.write({ 'm.go': 'package m\n' });
  const { kind, message } = (await project.json('check')).failure;
  expect(`${kind} ${message}`).toMatch(expected);
});

test.each([
  ['echo The licence server is away.; exit 1', 'environment'],
  ['echo cannot load such file -- runner; exit 1', 'environment'],
  ['echo a.js has a fault.; exit 1', 'check_failed'],
])('a detected check that only does `%s` on both sides is %s', async (script, kind) => {
  const files = { 'package.json': JSON.stringify({ scripts: { test: script } }), 'a.js': '' };
  const project = new Project({ files, config: null });
  project.write({ 'b.js': '' });
  expect((await project.json('check')).failure.kind).toBe(kind);
});

test('doctor --checks tells a broken set-up from a red test, without an agent', async () => {
  const project = new Project({ files: LOCAL });
  const examine = async (config) => {
    project.configure(config);
    const { code, json } = await project.hive('doctor', '--checks', '--json');
    return { code, ...json.findings.at(-1) };
  };
  expect(await examine({})).toMatchObject({ code: 1, remedy: expect.stringContaining('copy: ["local/settings.js"]') });
  expect(await examine({ copy: ['local'] })).toMatchObject({
    code: 0,
    message: expect.stringMatching(/^Already failing: lowers high values\n.*AssertionError/s),
  });
  expect(await examine({ setup: 'exit 3' })).toMatchObject({ code: 1, subject: 'clean checkout' });
  expect(project.calls()).toEqual([]);
});

test('a resume names the changed settings that it ignores', async () => {
  const project = new Project({ turns: { executor: [{ say: { status: 'blocked', reason: 'Which?' } }] } });
  await project.run();
  project.configure({ setup: 'true' });
  expect((await project.hive('resume')).stderr).toContain('ignores changes to: setup. ');
});

test('copy takes globs and .worktreeinclude, and reports what matches nothing', async () => {
  const files = {
    ...RED,
    '.gitignore': '.env\nlocal\nnode_modules\n',
    '.worktreeinclude': '# Ours\r\nlocal/a.txt\r\ndraft.txt\r\n',
    'apps/web/index.js': '',
    'apps/web/.env': 'API_KEY=k3y-0f-th3-w3b\n',
    'node_modules/x/.env': '',
    'local/a.txt': '',
    'local/b.txt': '',
  };
  const lint =
    'cat apps/web/.env local/a.txt && ! test -e local/b.txt -o -e draft.txt -o -e node_modules; echo "status $?"; exit 1';
  const config = { copy: ['**/.env', 'certs/*.pem'], checks: { lint }, limits: { revisions: 0 } };
  const project = new Project({ files, config });
  project.write({ 'draft.txt': '' });
  const { stdout, stderr } = await project.hive('run', TASK, '--json');
  expect(stdout).toMatch(/API_KEY=\[secret\].*status 0/s);
  expect(stderr.match(/matches nothing for: certs\/\*\.pem\./g)).toHaveLength(1);
  expect((await project.hive('check', '--json')).stdout).toContain('API_KEY=[secret]');
});

test('a dependency on a folder beside the repository is installed', async () => {
  const files = needing('shared', { 'package.json': '{"dependencies":{"shared":"file:../shared"}}' });
  const project = new Project({ files });
  project.write({ '../shared/package.json': '{"name":"shared","version":"1.0.0"}', '../shared/index.js': '' });
  expect((await project.run()).status).toBe('verified');
});

test('a mise.toml that is not trusted in the checkout gets the line that mends the setup', async () => {
  const files = { 'mise.toml': '[env]\nMODE = "test"\n' };
  const checks = { test: 'mise exec -- true' };
  const project = new Project({ files, config: { setup: checks.test, checks }, env: { MISE_OFFLINE: '1' } });
  equip(project, { path: dirname(await program('mise')) });
  const doctor = () => project.hive('doctor', '--checks');
  const [, setup] = /setup: "(mise trust[^"]*)"/.exec((await doctor()).stdout);
  project.configure({ setup });
  expect((await doctor()).code).toBe(0);
});

test('a detected setup that fails says how to replace it', async () => {
  const manifest = JSON.stringify({ scripts: { test: 'true' }, dependencies: { a: '1' } });
  const project = new Project({ files: { 'package.json': manifest, 'package-lock.json': '' }, config: null });
  project.write({ 'a.js': '' });
  expect((await project.json('check')).failure).toMatchObject({
    kind: 'environment',
    message: expect.stringMatching(/"npm ci.*name it as "setup"/s),
  });
});
