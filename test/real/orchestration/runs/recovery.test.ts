import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { eventually } from '../../../support/eventually.ts';
import { Project } from '../../../support/project.ts';
import { APPROVES, HANGS, MENDS, TASK } from '../../../support/samples.ts';

test('after kill -9 the agent is ended, its edits are kept, and only its step is redone', async () => {
  const edits = { ...HANGS, write: { 'half.txt': 'half' }, sh: 'touch "$OUTSIDE/edited"' };
  const project = new Project({ turns: { executor: [edits, MENDS] } });
  const { child, ended } = await project.startUntil('executor', ['run', TASK, '-w', 'planExecuteReview']);
  await eventually(() => project.read('../edited'));
  child.kill('SIGKILL');
  await ended;
  await eventually(() => expect(findProcess(project.calls('executor')[0].pid)).toBeUndefined());
  expect((await project.json('runs'))[0].status).toBe('interrupted');

  project.configure({ checks: { test: 'false' } });
  const both = await Promise.all([project.hive('resume', '--json'), project.hive('resume', '--json')]);
  const { json, stderr } = both.find((output) => output.stderr.includes('are kept at'));
  expect([json.status, project.filesAt(json.commit).includes('half.txt')]).toEqual(['verified', false]);
  expect(project.git('show', `${stderr.match(/refs\/hive\/interrupted\/\w+\/\w+/)[0]}:half.txt`)).toBe('half');
  expect(project.calls().map(({ role }) => role)).toEqual(['planner', 'executor', 'executor', 'reviewer']);
});

test('a run goes on with all its checkouts deleted and its commits collected', async () => {
  const project = new Project({ turns: { reviewer: [HANGS, APPROVES] } });
  const { child, ended } = await project.startUntil('reviewer');
  child.kill('SIGKILL');
  await ended;
  rmSync(`${project.calls()[0].cwd}/..`, { recursive: true });
  project.git('worktree', 'prune');
  project.git('gc', '-q', '--prune=now');
  expect((await project.json('resume')).status).toBe('verified');
  expect(project.calls('executor')).toHaveLength(1);
});
