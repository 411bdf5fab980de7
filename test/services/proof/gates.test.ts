import { expect, test } from 'vitest';
import { HelperFinder } from '../../../src/services/proof/changes/helpers.ts';
import { isTestPath } from '../../../src/services/source/names.ts';
import { openTree } from '../../../src/services/source/tree.ts';
import { Project } from '../../support/project.ts';
import { Bench } from './bench.ts';

test('hive.yaml and what a command phase runs need approval as a whole, even without a check', async () => {
  const scripts = (audit, start) => JSON.stringify({ scripts: { audit, start } });
  const files = {
    'hive.yaml': '',
    'audit.sh': 'node tools/scan.js src/main.js',
    'tools/scan.js': "require('./rules'); require('../core.js');",
    'tools/rules.js': '',
    'tools/other.js': '',
    'core.js': '',
    'src/main.js': '',
  };
  const bench = new Bench({ ...files, 'package.json': scripts('./audit.sh', 'a') });
  bench.context.phaseCommands = ['npm run audit'];
  const named = async (change) => (await bench.judge(change)).value.testChanges;
  expect(await named({ 'package.json': scripts('./audit.sh', 'b') })).toEqual([]);
  const edits = Object.fromEntries(Object.keys(files).map((path) => [path, 'true']));
  expect(await named({ ...edits, 'package.json': scripts('true', 'a') })).toEqual(
    ['audit.sh', 'hive.yaml', 'package.json', 'tools/rules.js', 'tools/scan.js'].map((file) => ({
      file,
      message: expect.any(String),
    })),
  );
});

test('a helper is a file outside the product that only tests load', async () => {
  const helpers = ['support/expected.js', 'testing/data.py', 'mocks/answers.json'];
  const code = ['support/format.js', 'support/pad.js', 'src/testing/a.js', 'calc/testing/a.py', 'helpers/unused.js'];
  const { root, base } = new Project({
    config: null,
    files: {
      ...Object.fromEntries([...helpers, ...code].map((path) => [path, ''])),
      'support/format.js': "require('./pad.js');",
      'calc/__init__.py': '',
      'index.js': "require('./support/format.js'); // We support testing.",
      'test/a.js': "require('../support/expected.js'); require('../src/testing/a.js'); read(join('mocks', name));",
      'test/test_a.py': 'from testing import data\nimport calc.testing.a\n',
    },
  });
  const finder = new HelperFinder(root, await openTree(root, base), isTestPath);
  const found = [];
  for (const path of [...helpers, ...code]) if (await finder.isHelper(path)) found.push(path);
  expect(found).toEqual(helpers);
});
