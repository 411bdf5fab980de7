import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { findProcess } from '../../../src/process/table.ts';
import { Project } from '../../support/project.ts';
import { APPROVES, HANGS, MENDS, TASK } from '../../support/samples.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

async function startUntil(project, role, args = ['run', TASK, '--json']) {
  const started = project.start(args);
  await eventually(() => expect(project.calls(role)).toHaveLength(1));
  return started;
}

test('after kill -9 the agent is ended, its edits are kept, and only its step is redone', async () => {
  const edits = { ...HANGS, write: { 'half.txt': 'half' }, sh: 'touch "$OUTSIDE/edited"' };
  const project = new Project({ turns: { executor: [edits, MENDS] } });
  const { child, ended } = await startUntil(project, 'executor', ['run', TASK, '-w', 'planExecuteReview']);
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
  const { child, ended } = await startUntil(project, 'reviewer');
  child.kill('SIGKILL');
  await ended;
  rmSync(`${project.calls()[0].cwd}/..`, { recursive: true });
  project.git('worktree', 'prune');
  project.git('gc', '-q', '--prune=now');
  expect((await project.json('resume')).status).toBe('verified');
  expect(project.calls('executor')).toHaveLength(1);
});

test.each([
  ['SIGINT', 130],
  ['hive cancel', 143],
])('%s cancels, keeps the work and files nothing', async (how, code) => {
  const project = new Project({ turns: { reviewer: [HANGS] } });
  const { child, ended } = await startUntil(project, 'reviewer');
  if (how === 'SIGINT') child.kill('SIGINT');
  else expect((await project.hive('cancel', project.calls()[0].run)).code).toBe(0);
  expect(await ended).toMatchObject({ code, json: { status: 'cancelled', branch: expect.stringMatching(/^hive\//) } });
  expect(findProcess(project.calls('reviewer')[0].pid)).toBeUndefined();
  expect([await project.board(), await project.json('diagnostics')]).toEqual([[], []]);
});

test.each([
  [{ stepTimeout: '1s' }, /did not finish within 1s/],
  [{ idleTimeout: '1s' }, /printed nothing for 1s/],
])('a hung agent is ended by %j', async (limits, message) => {
  const project = new Project({ turns: { executor: [HANGS] }, config: { limits: { ...limits, retries: 0 } } });
  expect((await project.run()).failure).toEqual({
    phase: 'executor',
    kind: 'timeout',
    message: expect.stringMatching(message),
  });
});

test("a blocked executor goes on from its own edits with the user's note", async () => {
  const asks = { write: { 'begun.txt': '' }, say: { status: 'blocked', reason: 'Inclusive?' } };
  const project = new Project({ turns: { executor: [asks, MENDS] } });
  expect(await project.run()).toMatchObject({ code: 4, failure: { kind: 'blocked', message: 'Inclusive?' } });
  expect(project.filesAt((await project.json('resume', '--note', 'YES-INCLUSIVE')).commit)).toContain('begun.txt');
  expect(project.calls('executor')[1].prompt).toMatch(/Inclusive\?.*YES-INCLUSIVE/);
});
