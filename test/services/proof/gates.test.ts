import { expect, test } from 'vitest';
import { ProofProject } from './proof-project.ts';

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
  const sample = new ProofProject({ ...files, 'package.json': scripts('./audit.sh', 'a') });
  sample.context.phaseCommands = ['npm run audit'];
  const named = async (change) => (await sample.judge(change)).value.testChanges;
  expect(await named({ 'package.json': scripts('./audit.sh', 'b') })).toEqual([]);
  const edits = Object.fromEntries(Object.keys(files).map((path) => [path, 'true']));
  expect(await named({ ...edits, 'package.json': scripts('true', 'a') })).toEqual(
    ['audit.sh', 'hive.yaml', 'package.json', 'tools/rules.js', 'tools/scan.js'].map((file) => ({
      file,
      message: expect.any(String),
    })),
  );
});
