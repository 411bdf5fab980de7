import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { bun, equip, fromNpm, fromPypi, pythonWheels } from './toolchains.ts';

/** Installs as a user would, commits the lockfile, mends the code and checks that with no hive.yaml. */
async function check(toolchain, files, install, ...changes) {
  const project = equip(new Project({ files, config: null, tools: toolchain.tools, env: toolchain.env }), toolchain);
  await execa({ cwd: project.root, env: project.env, extendEnv: false, shell: true })(install);
  project.commit('Lock');
  let result = {};
  for (const change of changes) {
    project.write(change);
    result = await project.json('check');
  }
  return result;
}

function workspace(runner, module, root, link = 'workspace:*') {
  const app = { name: 'app', version: '1.0.0', scripts: { test: runner }, dependencies: { sum: link } };
  return {
    '.gitignore': 'node_modules\n.yarn\n.pnp.*\n',
    'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'], ...root }),
    'packages/sum/package.json': '{"name": "sum", "version": "1.0.0"}',
    'packages/sum/index.js': 'module.exports = (a, b) => a - b;\n',
    'packages/app/package.json': JSON.stringify(app),
    'packages/app/sum.test.js': `const { test } = require('${module}');
test('adds', () => require('node:assert').equal(require('sum')(1, 2), 3));\n`,
  };
}

const onNode = (...rest) => workspace('node --test', 'node:test', ...rest);
const pnpmFiles = { ...onNode({ workspaces: undefined }), 'pnpm-workspace.yaml': 'packages: [packages/*]\n' };

test.each([
  ['pnpm', () => fromNpm('pnpm@10.33.0'), pnpmFiles, 'pnpm install'],
  ['Yarn 1', () => fromNpm('yarn@1.22.22'), onNode({}, '1.0.0'), 'yarn install --offline'],
  [
    'Yarn 4',
    () => fromNpm('@yarnpkg/cli-dist@4.19.0'),
    { ...onNode(), '.yarnrc.yml': 'enableTelemetry: false\n' },
    'yarn',
  ],
  ['bun', bun, workspace('bun test', 'bun:test'), 'bun install'],
])('a workspace of %s needs no configuration', async (_, toolchain, files, install) => {
  const change = { 'packages/sum/index.js': 'module.exports = (a, b) => a + b;\n' };
  expect(await check(await toolchain(), files, install, change)).toMatchObject({
    failure: null,
    proof: { redToGreen: ['adds'] },
  });
});

const PROJECT = '[project]\nname = "calc"\nversion = "1.0"\nrequires-python = ">=3.11"\n';
const python = (settings) => ({
  '.gitignore': '.venv\n*.egg-info\n__pycache__\n',
  'pyproject.toml': PROJECT + settings,
  'src/calc/__init__.py': 'def add(a, b):\n    return a - b\n',
  'tests/test_calc.py': `import unittest\nfrom calc import add\n
class Add(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(add(1, 2), 3)\n`,
});
const MENDED = { 'src/calc/__init__.py': 'def add(a, b):\n    return a + b\n' };
const TURNED_GREEN = { failure: null, proof: { redToGreen: ['Add::test_adds'] } };

test('a project of uv needs no configuration, and is built again in a checkout that was cleaned', async () => {
  const env = { UV_OFFLINE: '1', UV_FIND_LINKS: (await pythonWheels()).wheels };
  const uv = `package = true\nno-index = true\nenvironments = ["sys_platform != 'win32'"]`;
  const files = python(`[dependency-groups]\ndev = ["pytest"]\n[tool.uv]\n${uv}\n`);
  const toolchain = { ...(await fromPypi('uv', '0.13.15')), tools: ['python3'], env };
  files['.gitignore'] += 'built.py\n';
  files['setup.py'] = "open('src/calc/built.py', 'w').close()\n__import__('setuptools').setup()\n";
  // No test run imports this module, so its bytecode can only be from the setup.
  const isCompiled =
    'import os, importlib.util\nassert os.path.exists(importlib.util.find_spec("pygments.lexers.apl").cached)';
  files['tests/test_calc.py'] = `import calc.built\n${isCompiled}\n${files['tests/test_calc.py']}`;
  expect(await check(toolchain, files, 'uv sync', MENDED, { 'src/calc/more.py': '' })).toMatchObject(TURNED_GREEN);
});

test('a project of poetry needs no configuration', async () => {
  const files = python('[build-system]\nrequires = ["poetry-core"]\nbuild-backend = "poetry.core.masonry.api"\n');
  const toolchain = { ...(await fromPypi('poetry', '2.5.3')), tools: ['python3', 'python'] };
  expect(await check(toolchain, files, 'poetry install', MENDED)).toMatchObject(TURNED_GREEN);
});
