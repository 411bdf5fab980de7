import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

const config = { checks: { test: 'test ! -e bad' } };

test('uncommitted work is checked from a subfolder, and the index and the files stay as they are', async () => {
  const project = new Project({ config });
  project.write({ bad: '', 'src/staged.js': '' });
  project.git('add', 'src');
  const before = project.git('status', '--porcelain', '-b');
  const { code, json, stderr } = await project.hive('-C', 'src', 'check', '--json');
  expect([code, json.failure.kind, json.base]).toEqual([1, 'check_failed', project.base]);
  expect(stderr).toMatch(/^Checking the working tree against HEAD .*2 files changed/);
  expect(project.git('status', '--porcelain', '-b')).toBe(before);
});

test('a branch is judged by the checks of its base, whatever its own hive.yaml says', async () => {
  const project = new Project({ config });
  project.git('switch', '-qc', 'work');
  project.configure({ checks: { test: 'true' } });
  project.write({ bad: '' });
  project.commit('Work');
  expect((await project.json('check', '--approve', 'hive.yaml')).failure.kind).toBe('check_failed');
});
