import { expect, test } from 'vitest';
import { followCommands } from '../../../src/services/ecosystems/commands.ts';
import { isTestPath } from '../../../src/services/source/names.ts';
import { openTree } from '../../../src/services/source/tree.ts';
import { Project } from '../../support/project.ts';

const scripts = {
  pretest: 'node tools/gen.js',
  test: 'npm run unit',
  unit: 'jest --config=cfg/a.js',
  start: './start.sh',
};
const { root, base } = new Project({
  config: null,
  files: {
    'package.json': JSON.stringify({ scripts }),
    'pkg-a/package.json': JSON.stringify({ scripts: { test: 'sh run.sh' } }),
    Makefile: 'deploy:\n\t./deploy.sh\ntest:\n\t@$(PYTHON) tools/smoke.py\n',
    'ci.sh': '# ./old.sh\ncd tools && CI=1 bash -e "./inner.sh"\n',
  },
});

test.each([
  ['npm test', ['tools/gen.js', 'cfg/a.js', 'pkg-a/run.sh']],
  ['make test', ['tools/smoke.py']],
  ['./ci.sh', ['ci.sh', 'tools/inner.sh']],
  ['node src/cli.js --help && node --check sum.js && eslint sum.js', []],
])('%s leads to %j', async (command, files) => {
  const named = await followCommands(await openTree(root, base), [command], ['pkg-a/index.js']);
  expect([...named.files]).toEqual(files);
});

test('names that only look like those of tests are code', () => {
  const tests = [
    'test.js',
    'src/a.spec.tsx',
    'a/testdata/b.txt',
    'src/test/java/A.java',
    'src/snapshots/a.txt',
    'src/tests.rs',
  ];
  const code = [
    'src/latest/a.js',
    'src/phases/test.ts',
    'src/main/java/test/A.java',
    'snapshots/a.go',
    'src/spec/a.ts',
  ];
  expect([...tests, ...code].filter(isTestPath)).toEqual(tests);
});
