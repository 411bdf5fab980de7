import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { statesOf } from '../../../../src/services/checkouts/products.ts';
import { ProofProject } from '../../../services/proof/proof-project.ts';
import { Project } from '../../../support/project.ts';
import { newerNode, pythonWheels, TOOLCHAINS } from './toolchains.ts';

const shell = (project, script) =>
  execa('sh', ['-ec', script], { cwd: project.root, env: project.env, extendEnv: false });
const NO_REVISION = { limits: { revisions: 0 } };

function playEdit(project, write, sh) {
  project.play({ executor: [{ write, sh, say: 'Done.' }] });
  return project.run('--workflow', 'simpleChain');
}

describe('Python', () => {
  const RIGHT = 'def add(a, b):\n    return a + b\n';
  const WRONG = RIGHT.replace('+', '-');

  async function pythonProject(source, install, config = {}, activate = 'VIRTUAL_ENV') {
    const files = {
      '.gitignore': '__pycache__\n*.egg-info\nbuild\n.venv\n',
      'pyproject.toml':
        `[project]\nname = "Calc_Kit"\nversion = "1"\n[tool.setuptools]\npackages = ["calc"]\npackage-dir = { "" = "${source}" }\n`.replace(
          'package-dir = { "" = "." }',
          '',
        ),
      [`${source}/calc/__init__.py`]: WRONG,
      'tests/test_calc.py': 'from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n',
    };
    const { python, wheels } = await pythonWheels();
    const env = { PIP_NO_INDEX: '1', PIP_FIND_LINKS: wheels, PIP_DISABLE_PIP_VERSION_CHECK: '1' };
    const project = new Project({ files, env, config: { ...NO_REVISION, checks: { test: 'pytest' }, ...config } });
    const venv = join(project.root, '.venv');
    await shell(project, `${python} -m venv --without-pip .venv`);
    await shell(project, `${python} -m pip --python .venv/bin/python install -q --no-compile pip pytest ${install}`);
    if (activate) Object.assign(project.env, { [activate]: venv, PATH: `${venv}/bin:${project.env.PATH}` });
    return project;
  }

  test('a virtualenv that is not active is named where the check lacks its program', async () => {
    const project = await pythonProject('src', '', {}, '');
    project.write({ 'src/calc/__init__.py': RIGHT });
    const { json, stderr } = await project.hive('check', '--json');
    expect(json.failure).toMatchObject({
      kind: 'environment',
      message: expect.stringContaining('.venv is not active'),
    });
    expect(stderr).not.toContain('already red');
  });

  test.each([
    ['an editable install by path file', 'src', '-e .', {}],
    ['an editable install by import hook', '.', '-e .', {}],
    ['an older installed copy', 'src', '.', {}],
    ['a setup that installs in editable mode', 'src', '-e .', { setup: 'pip install -e .' }],
    ['a setup that installs a copy', 'src', '', { setup: 'python -m pip install .' }],
    ['a copied virtualenv', '.', '-e .', { copy: ['.venv'], checks: { test: '.venv/bin/pytest' } }, ''],
  ])(
    "with %s, the candidate is judged and the user's virtualenv stays as it is",
    async (_, source, install, config, activate) => {
      const project = await pythonProject(source, install, config, activate);
      const state = () =>
        Object.entries(statesOf(project.root, ['.venv'])).filter(([path]) => !path.includes('__pycache__'));
      const before = state();
      const file = `${source}/calc/__init__.py`;
      const fixed = await playEdit(project, { [file]: RIGHT });
      expect(fixed).toMatchObject({ status: 'verified', proof: { redToGreen: ['test_add'] } });
      project.git('merge', '-q', fixed.commit);
      expect(await playEdit(project, { [file]: 'def add(a, b:\n' })).toMatchObject({
        failure: { kind: 'check_failed' },
      });
      expect(state()).toEqual(before);
    },
  );

  test('the entry points are those of the checkout, and not those that were installed', async () => {
    const project = await pythonProject('src', '-e .');
    const declaring = (target) =>
      `${project.read('pyproject.toml')}[project.entry-points.calc]\nsum = "calc:${target}"\n`;
    const [right, wrong] = [declaring('add'), declaring('gone')];
    project.write({
      'src/calc/__init__.py': RIGHT,
      'pyproject.toml': right,
      'tests/test_points.py':
        'from importlib.metadata import entry_points\n\ndef test_point():\n    assert entry_points(group="calc")["sum"].load()(1, 2) == 3\n',
    });
    expect(await project.json('check')).toMatchObject({ status: 'checked' });
    project.commit('Add an entry point');
    await shell(project, 'pip install -q -e .');
    project.write({ 'pyproject.toml': wrong });
    expect((await project.json('check')).failure.message).toContain('test_point');
  });

  test('the version is that of the checkout, and not the one that was installed', async () => {
    const project = await pythonProject('src', '-e .');
    project.write({
      'src/calc/__init__.py': RIGHT,
      'pyproject.toml': project.read('pyproject.toml').replace(/^version = .*/m, 'version = "7.1rc2"'),
      'tests/test_version.py':
        'from importlib.metadata import version\n\ndef test_version():\n    assert version("calc-kit") == "7.1rc2"\n',
    });
    expect(await project.json('check')).toMatchObject({ status: 'checked' });
  });

  test("an agent's Python loads the agent's own code", async () => {
    const project = await pythonProject('src', '-e .');
    await playEdit(project, { 'src/calc/__init__.py': RIGHT }, 'pytest -q > "$HOME/seen"');
    expect(readFileSync(join(project.env.HOME, 'seen'), 'utf8')).toContain('1 passed');
  });

  test("a package that the candidate deleted is not taken from the user's install", async () => {
    const project = await pythonProject('src', '');
    project.write({ 'src/calc/__init__.py': RIGHT });
    project.commit('Fix');
    await shell(project, 'pip install -q .');
    expect((await playEdit(project, {}, 'rm -r src')).failure).toMatchObject({
      kind: 'check_failed',
      message: expect.stringMatching(/from outside the checkout.*site-packages\/calc\/__init__\.py/),
    });
  });
});

describe('Node', () => {
  const RIGHT = 'exports.add = (a, b) => a + b;\n';
  const TEST = "require('node:test').test('adds', () => require('assert').equal(require('sum').add(1, 2), 3));\n";
  const manifest = (keys) => JSON.stringify({ name: 'app', version: '1.0.0', ...keys });
  const FILES = {
    '.gitignore': 'node_modules\n',
    'packages/sum/package.json': manifest({ name: 'sum' }),
    'packages/sum/index.js': RIGHT,
    'test/sum.test.js': TEST,
  };
  const COPIED = {
    '.npmrc': 'install-links=true\n',
    'package.json': manifest({ dependencies: { sum: 'file:packages/sum' } }),
  };
  const GENERATED = {
    'package.json': manifest({ scripts: { postinstall: 'node generate.js' } }),
    'generate.js': "require('fs').cpSync('packages/sum', 'node_modules/sum', { recursive: true });",
  };
  const INSTALL = 'npm install --no-package-lock --no-audit';
  const COPY = { copy: ['node_modules'], setup: 'true' };

  test.each([
    ['workspace links in a copied node_modules', { 'package.json': manifest({ workspaces: ['packages/*'] }) }, COPY],
    ['a file: dependency in a copied node_modules', COPIED, COPY],
    ['a file: dependency that setup copies', COPIED, { setup: INSTALL }],
    ['a script that postinstall runs', GENERATED, { setup: INSTALL }],
    ["NODE_PATH into the user's checkout", {}, {}],
  ])('with %s, the candidate is judged', async (name, files, config) => {
    const project = new Project({ files: { ...FILES, ...files }, config: { ...NO_REVISION, ...config } });
    if (config.copy) await shell(project, INSTALL);
    if (name.startsWith('NODE_PATH')) project.env.NODE_PATH = join(project.root, 'packages');
    const edit = (text) => playEdit(project, { 'packages/sum/index.js': text });
    expect(await edit(`// Adds.\n${RIGHT}`)).toMatchObject({ status: 'verified' });
    expect((await edit(RIGHT.replace('+', '-'))).failure).toMatchObject({ message: '`node --test` fails: adds' });
  });

  test("a link that leads to the user's checkout is named, and not blamed on the executor", async () => {
    const project = new Project({
      files: { ...FILES, 'package.json': manifest({ workspaces: ['packages/*'] }) },
      config: { setup: 'true' },
    });
    await shell(project, INSTALL);
    project.env.NODE_PATH = join(project.root, 'node_modules');
    expect((await playEdit(project, { 'packages/sum/index.js': '' })).failure).toMatchObject({
      kind: 'environment',
      message: expect.stringContaining(join(project.root, 'packages/sum/index.js')),
    });
  });

  test.each([
    ['node a.test.mjs', () => newerNode(20)],
    ['node a.test.mjs', () => newerNode(22)],
    ['node a.test.mjs', () => newerNode(24)],
    ['jest b.test.js', TOOLCHAINS.jest],
    ['vitest run --globals a.test.mjs', TOOLCHAINS.vitest],
  ])("`%s` is seen to load the user's file", async (command, toolchain) => {
    const sample = new ProofProject({ 'package.json': '{}', 'code.js': '', 'code.mjs': '' }, {}, await toolchain());
    const idle = "globalThis.test?.('idles', () => {});";
    sample.write({
      'a.test.mjs': `import '${sample.root}/code.mjs'; ${idle}`,
      'b.test.js': `require('${sample.root}/code.js'); ${idle}`,
    });
    sample.base = sample.commit('Add tests');
    const file = command.startsWith('jest') ? 'code.js' : 'code.mjs';
    expect(await sample.check(command)).toMatchObject({ exitCode: 0, foreignCode: [join(sample.root, file)] });
  });

  test("`npm link` in setup serves the checks and leaves the user's prefix alone", async () => {
    const files = {
      'package.json': manifest({ bin: { tool: 'tool.js' } }),
      'tool.js': '#!/usr/bin/env node\nprocess.exit(1);\n',
    };
    const project = new Project({
      files,
      config: { setup: 'npm link --no-audit --no-package-lock', checks: { test: 'tool' } },
    });
    project.env.npm_config_prefix = join(project.env.HOME, 'prefix');
    expect(await playEdit(project, { 'tool.js': '#!/usr/bin/env node\n' })).toMatchObject({ status: 'verified' });
    expect(existsSync(project.env.npm_config_prefix)).toBe(false);
  });
});

test('a changed helper names every old test that no longer holds, those of a file that does not load too', async () => {
  const head =
    "const { test } = require('node:test'), { ok } = require('assert'), want = require('../support/want.js');\n";
  const files = {
    'n.js': 'module.exports = 1;',
    'support/want.js': 'module.exports = 1;',
    'test/a.js': `${head}test('equal', () => ok(require('../n.js') === want)); test('idle', () => {});`,
    'test/b.js': `${head}ok(require('../n.js') === want); test('one', () => {}); test('two', () => {});`,
  };
  const sample = new ProofProject(files, { checks: { test: 'node --test' } });
  const { value } = await sample.judge({ 'n.js': 'module.exports = 2;', 'support/want.js': 'module.exports = 2;' });
  expect(value.testChanges).toMatchObject([
    { file: 'support/want.js', tests: ['test/a.js > equal', 'test/b.js > one', 'test/b.js > two'] },
  ]);
});
