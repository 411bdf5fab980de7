import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { INTO, PLANNING, roles, states, withTasks } from '../../support/loop.ts';
import { Project } from '../../support/project.ts';
import { adds, CRASHES, GREEN, HANGS, runs } from '../../support/samples.ts';

const ASKS = { say: { status: 'blocked', reason: 'Which?' } };
const needs = async (project) => (await project.board()).flatMap((task) => task.needs?.kind ?? []);

test('a blocked task says what it needs, and one answer gets it going', async () => {
  const builder = [{ diagnostic: { kind: 'auth', error: '401' } }, CRASHES, ASKS, adds('one')];
  const project = await withTasks(['one'], { turns: { builder }, config: { limits: { retries: 0, attempts: 1 } } });
  for (const kind of ['key', 'gave_up', 'answer']) {
    await project.hive('loop');
    expect(await needs(project)).toEqual([kind]);
    await project.hive('board', 'comment', 't1', `COMMENT-${kind}`);
    expect((await project.hive('board', 'answer', 't1', `ANSWER-${kind}`)).code).toBe(0);
  }
  expect((await project.json('show')).failure.message).toBe('A person has answered.');
  expect((await project.hive('loop')).code).toBe(0);
  const { prompt } = project.calls('builder').at(-1);
  for (const text of ['COMMENT-gave_up', 'ANSWER-gave_up', 'COMMENT-answer', 'ANSWER-answer'])
    expect(prompt).toContain(text);
});

test("a task that is closed while the loop checks the user's commits is not built", async () => {
  const check = 'touch "$HOME/checking"; until [ -f "$HOME/closed" ]; do sleep 0.05; done';
  const project = await withTasks(['one'], { turns: { builder: [adds('one')] }, config: { checks: { test: check } } });
  project.git('branch', INTO);
  project.write({ NEWS: '' });
  project.commit('By the user');
  const { ended } = project.start(['loop']);
  await eventually(() => project.read('../home/checking'));
  await project.hive('board', 'close', 't1');
  project.write({ '../home/closed': '' });
  expect([(await ended).code, roles(project), await states(project)]).toEqual([0, '', ['one: closed']]);
});

test('closing a task ends its waiting run, and a run that is resumed by hand does not upset a watching loop', async () => {
  const slow = { ...adds('two'), sh: 'until [ -f "$OUTSIDE/go" ]; do sleep 0.05; done' };
  const project = await withTasks(['one', 'two'], { turns: { 'builder:one': [ASKS], 'builder:two': [ASKS, slow] } });
  const { child, ended } = project.start(['loop', '--watch']);
  await eventually(async () => expect(await needs(project)).toEqual(['answer', 'answer']));
  const [one, two] = await project.board();
  await project.hive('board', 'close', 't1');
  expect((await project.json('resume', one.run, '--note', 'Red.')).status).toBe('cancelled');
  const resumed = project.start(['resume', two.run, '--note', 'Blue.']);
  await eventually(async () => expect(await states(project)).toEqual(['one: closed', 'two: active']));
  expect((await project.hive('board', 'reopen', 't2')).stderr).toContain('being worked');
  project.write({ '../go': '' });
  expect([(await resumed.ended).code, await states(project)]).toEqual([0, ['one: closed', 'two: done']]);
  child.kill('SIGTERM');
  expect((await ended).code).toBe(143);
});

test('a task that loses the race for a file mends its conflict once, at no revision', async () => {
  const together =
    'touch "$OUTSIDE/up-$HIVE_TASK_TITLE"; until [ "$(ls "$OUTSIDE" | grep -c ^up-)" = 4 ]; do sleep 0.05; done';
  const turns = [runs(`echo "$HIVE_TASK_TITLE" >> LOG; ${together}`), runs("sed -i '/^[<=>]\\{7\\}/d' LOG")];
  const project = await withTasks([...'abcd'], {
    files: { LOG: 'Log\n' },
    turns: Object.fromEntries([...'abcd'].map((name) => [`builder:${name}`, turns])),
    config: { checks: { test: 'true' }, limits: { revisions: 0 } },
  });
  expect([(await project.hive('loop', '--jobs', '4')).code, project.calls('builder').length]).toEqual([0, 7]);
  expect(project.git('show', `${INTO}:LOG`).split('\n').sort()).toEqual(['Log', ...'abcd']);
});

test('a step during which Hive died five times waits for a person', async () => {
  const project = await withTasks(['one'], { turns: { builder: [...Array(5).fill(HANGS), adds('one')] } });
  for (let calls = 1; calls <= 5; calls++) {
    const { child, ended } = project.start(['loop']);
    await eventually(() => expect(project.calls()).toHaveLength(calls));
    child.kill('SIGKILL');
    await ended;
  }
  expect([(await project.hive('loop')).code, project.calls().length]).toEqual([4, 5]);
  await project.hive('board', 'answer', 't1', 'Go on.');
  expect((await project.hive('loop')).code).toBe(0);
});

test('--plan-only files tasks once, and the builder gets them as edited', async () => {
  const project = new Project({ files: GREEN, turns: { ...PLANNING, builder: [adds('one')] } });
  expect((await project.hive('loop', '--plan-only')).code).toBe(2);
  for (const _ of [1, 2]) expect((await project.json('loop', '--goal', 'Grow', '--plan-only')).tasks).toHaveLength(1);
  expect(roles(project)).toBe('pm scout architect');
  await project.hive('board', 'edit', 't1', '--body', 'MY-WORDS');
  await project.hive('loop', '--cycles', '1');
  expect(project.calls('builder')[0].prompt).toContain('MY-WORDS');
});
