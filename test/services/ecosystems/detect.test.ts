import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectChecks, detectSetup } from '../../../src/services/ecosystems/detect.ts';
import { outsideProjects } from '../../../src/services/ecosystems/projects.ts';
import { openTree } from '../../../src/services/source/tree.ts';
import { Project } from '../../support/project.ts';

const manifest = (more = {}) => ({ 'package.json': JSON.stringify({ scripts: { test: 'jest' }, ...more }) });
const needy = (more = {}) => manifest({ devDependencies: { jest: '30' }, ...more });
const NPM_INSTALL = 'npm install --no-package-lock --no-audit --no-fund';
const inside = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const workspace = (more = {}) => ({
  ...manifest({ scripts: {}, workspaces: ['packages/*'], ...more }),
  ...inside('packages/a', manifest()),
});
const UNITTEST = 'import unittest\nclass A(unittest.TestCase): pass\n';
const project = new Project({ files: {}, config: null });

test.each([
  ['nothing', { 'README.md': '' }, undefined, undefined],
  ['npm without dependencies', manifest(), 'npm test', undefined],
  ['npm without a lockfile', needy(), 'npm test', NPM_INSTALL],
  ['npm', { ...needy(), 'package-lock.json': '' }, 'npm test', 'npm ci --no-audit --no-fund'],
  ['a byte order mark', { 'package.json': `\uFEFF${needy()['package.json']}` }, 'npm test', NPM_INSTALL],
  ['a broken package.json', { 'package.json': '{' }, undefined, undefined],
  [
    "npm's placeholder",
    manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }),
    undefined,
    undefined,
  ],
  ['pnpm', { ...needy(), 'pnpm-lock.yaml': '' }, 'pnpm test', 'pnpm install --frozen-lockfile'],
  ['yarn 1', { ...needy(), 'yarn.lock': '' }, 'yarn test', 'yarn install --frozen-lockfile'],
  ['yarn 4', { ...needy({ packageManager: 'yarn@4.5.0' }), 'yarn.lock': '' }, 'yarn test', 'yarn install --immutable'],
  ['bun', { ...needy(), 'bun.lock': '' }, 'bun run test', 'bun install --frozen-lockfile'],
  ['bun without a script', { 'package.json': '{}', 'bun.lock': '', 'a.test.ts': '' }, 'bun test', undefined],
  ['pytest', { 'tests/test_a.py': '' }, 'python3 -m pytest', undefined],
  ['Python without tests', { 'pyproject.toml': '' }, undefined, undefined],
  ['uv', { 'a_test.py': '', 'uv.lock': '' }, 'uv run python -m pytest', 'uv sync --locked'],
  ['poetry', { 'test_a.py': '', 'poetry.lock': '' }, 'poetry run python -m pytest', 'poetry install --no-interaction'],
  ['RSpec', { 'spec/a_spec.rb': 'describe 1', Rakefile: '' }, 'rspec', undefined],
  ["minitest's specs", { 'spec/a_spec.rb': 'require "minitest/autorun"', Rakefile: 'task :spec' }, 'rake', undefined],
  ['Go with a stray Python test', { 'go.mod': '', 'tools/test_a.py': '' }, 'go test ./...', undefined],
  ['unittest', { 'tests/test_a.py': UNITTEST }, 'python3 -m unittest discover -s tests', undefined],
  ['unittest with other names', { 'a_test.py': UNITTEST }, "python3 -m unittest discover -p '*_test.py'", undefined],
  ['unittest with both names', { 'a_test.py': UNITTEST, 'test_b.py': UNITTEST }, 'python3 -m pytest', undefined],
  ['a lone test.py', { 'setup.py': '', 'test.py': UNITTEST }, 'python3 -m unittest', undefined],
  ['a lone tests.py for pytest', { 'pytest.ini': '', 'tests.py': '' }, 'python3 -m pytest tests.py', undefined],
  ['a script named test.py', { 'setup.py': '', 'test.py': 'print(1)' }, undefined, undefined],
  ['unittest through a helper', { 'test_b.py': 'from harness import TestCase' }, 'python3 -m unittest', undefined],
  ['unittest beside a plain test', { 'test_a.py': `${UNITTEST}def test_b(): pass` }, 'python3 -m pytest', undefined],
  ['a workspace', workspace(), 'npm test --workspaces --if-present', NPM_INSTALL],
  [
    "a workspace with npm's placeholder",
    { ...workspace(), ...inside('packages/b', manifest({ scripts: { test: 'echo no test specified && exit 1' } })) },
    'npm test --workspace ./packages/a --if-present',
    NPM_INSTALL,
  ],
  [
    'a pnpm workspace',
    { ...workspace({ workspaces: undefined }), 'pnpm-workspace.yaml': 'packages:\n  - packages/*\n' },
    'pnpm -r --no-bail run test',
    'pnpm install --no-lockfile',
  ],
  ['an example beside the project', { 'go.mod': '', ...inside('examples', needy()) }, 'go test ./...', undefined],
  ['cargo', { 'Cargo.toml': '' }, 'cargo test --workspace', undefined],
  [
    'nextest',
    { 'Cargo.toml': '', '.config/nextest.toml': '', 'src/main.rs': '' },
    'if command -v cargo-nextest >/dev/null; then cargo nextest run --workspace; else cargo test --workspace; fi',
    undefined,
  ],
  ['tox around pytest', { 'test_a.py': '', 'tox.ini': '[testenv]\ncommands = pytest' }, 'python3 -m pytest', undefined],
  [
    'tox around another runner',
    { 'test_a.py': '', 'tox.ini': '[testenv]\r\ncommands = stestr run' },
    'if command -v tox >/dev/null; then tox -e py; else python3 -m pytest; fi',
    undefined,
  ],
  ['Maven', { 'pom.xml': '' }, 'mvn -B test', undefined],
  [
    'Maven with Java modules',
    { 'pom.xml': '', 'a/pom.xml': '', 'a/src/main/java9/module-info.java': '' },
    'mvn -B package',
    undefined,
  ],
  ["Gradle's wrapper", { 'build.gradle.kts': '', gradlew: '' }, './gradlew test', undefined],
  ['make', { Makefile: 'all:\r\n\tcc a.c\r\ncheck: all\r\n\t./a.out\r\n' }, 'make check', undefined],
  ['make without such a target', { Makefile: 'test := 1\nlatest:\n' }, undefined, undefined],
])('%s', async (_, files, check, setup) => {
  project.git('rm', '-rq', '--ignore-unmatch', '.');
  project.write(files);
  const commit = project.commit('Next');
  expect(await detectChecks(project.root, commit)).toEqual(check ? { test: check } : {});
  expect(await detectSetup(project.root, commit)).toBe(setup);
});

test('each language at the root gets a check, from the commit and not from the folder', async () => {
  const { root, base } = new Project({ files: { ...manifest(), 'go.mod': '' }, config: null });
  writeFileSync(join(root, 'Cargo.toml'), '');
  expect(await detectChecks(root, base)).toEqual({ 'test-node': 'npm test', 'test-go': 'go test ./...' });
});

test('projects in subfolders each get a check and a setup', async () => {
  const files = { 'backend/pyproject.toml': '', 'backend/test_a.py': '', ...inside('front end', needy()) };
  const { root, base } = new Project({ files, config: null });
  expect(await detectChecks(root, base)).toEqual({
    'test:backend': 'cd backend && python3 -m pytest',
    'test:front end': "cd 'front end' && npm test",
  });
  expect(await detectSetup(root, base)).toBe(`(cd 'front end' && ${NPM_INSTALL})`);
  expect(await detectSetup(root, base, true)).toBeUndefined();
});

test('changed files outside every project of their language are named', async () => {
  const { root, base } = new Project({ files: inside('web', manifest()), config: null });
  const changed = ['web/a.ts', 'web/tool.py', 'admin/b.js', 'README.md'];
  expect(await outsideProjects(await openTree(root, base), changed)).toEqual(['web/tool.py', 'admin/b.js']);
});
