import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

const config = { checks: { test: 'true' } };

test('dependencies that git does not ignore are named, each folder once', async () => {
  const project = new Project({ config });
  project.write({
    '.gitignore': 'ignored\n',
    'ignored/pyvenv.cfg': '',
    'env/pyvenv.cfg': '',
    'web/node_modules/a/index.js': '',
    'web/node_modules/a/node_modules/b/index.js': '',
  });
  const { stderr } = await project.hive('check');
  expect(stderr.match(/(?<=Git does not ignore )[^,]+/g)).toEqual(['env/', 'web/node_modules/']);
  expect(stderr).not.toContain('hive.yaml');
});

test('an edit to hive.yaml is said to be unused', async () => {
  const project = new Project({ config });
  project.configure({ ...config, knownFailures: ['old'] });
  expect((await project.hive('check')).stderr).toContain("The change edits hive.yaml, but the base's settings count.");
});

test('a new hive.yaml is said to be unused until it is approved', async () => {
  const project = new Project({ config });
  project.git('rm', '-q', 'hive.yaml');
  project.commit('No settings');
  project.write({ 'hive.yaml': JSON.stringify(config) });
  expect((await project.hive('check')).stderr).toContain('count only with --approve hive.yaml');
  const approved = await project.hive('check', '--approve', 'hive.yaml');
  expect([approved.code, approved.stderr.includes('count only with')]).toEqual([0, false]);
});

test('an approval of no file is named, and so is the default branch beside an unknown base', async () => {
  const project = new Project({ config });
  project.write({ 'docs/a.md': 'a' });
  const base = project.git('rev-parse', 'HEAD');
  const approvals = ['docs/a.md', 'docs/b.md', 'docs'].flatMap((path) => ['--approve', path]);
  const { stderr } = await project.hive('check', '--base', base, ...approvals);
  expect(stderr.match(/(?<=There is no file )\S+/g)).toEqual(['docs/b.md', 'docs']);
  expect(stderr).toContain(`against ${base.slice(0, 8)}: 1 file changed`);
  expect((await project.hive('check', '--base', 'mian')).stderr).toContain('Its default branch is main.');
});
