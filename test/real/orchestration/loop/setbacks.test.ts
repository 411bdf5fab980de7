import { expect, test } from 'vitest';
import { INTO, PLANNING, planned, roles, states, withTasks } from '../../../support/loop.ts';
import { Project } from '../../../support/project.ts';
import { adds, GREEN, RED, writes } from '../../../support/samples.ts';

test('a broken planning phase is proved alone with its input, and the milestone goes on from there', async () => {
  const architect = [{ diagnostic: { error: 'NO-TEMPLATE' } }, planned(['one'])];
  const project = new Project({
    files: GREEN,
    turns: { ...PLANNING, architect, builder: [adds('template'), adds('one')] },
  });
  expect((await project.hive('loop', '--goal', 'Grow')).code).toBe(0);
  expect(roles(project)).toBe('pm scout architect builder critic architect builder critic reflector pm');
  expect(project.calls('builder')[0].prompt).toContain('NO-TEMPLATE');
  expect(project.calls('architect')[1].prompt).toMatch(/Grow[\s\S]*THE-MILESTONE[\s\S]*THE-REPORT/);
  expect(await states(project)).toEqual(['Fix: architect phase failed: done', 'one: done']);
});

test.each([
  ['a bad key', { turns: { builder: [{ diagnostic: { kind: 'auth', error: '401' } }] } }, 1],
  ['a broken setup', { config: { setup: 'exit 1' } }, 0],
  ['a red base', { files: RED, turns: { builder: [adds('x')] }, config: { limits: { revisions: 0 } } }, 6],
])('%s stops the loop once, with one task', async (_, options, calls) => {
  const project = await withTasks(['one', 'two', 'three'], options);
  expect([(await project.hive('loop')).code, project.calls().length]).toEqual([1, calls]);
  expect((await project.board()).map(({ state }) => state)).toEqual(['open', 'open', 'open', 'blocked']);
});

test('a conflict goes back with its markers, which may not stay', async () => {
  const meanwhile =
    'cd "$OUTSIDE/my repo"; git switch -q hive/integration; echo theirs > LIST; git add LIST; git commit -qm x; git switch -q main';
  const builder = [
    { ...writes({ LIST: 'mine\n' }), sh: meanwhile },
    { sh: 'grep -q "<<<<" LIST', say: 'Done.' },
    writes({ LIST: 'both\n' }),
  ];
  const project = await withTasks(['one'], { turns: { builder } });
  expect((await project.hive('loop')).code).toBe(0);
  expect([project.git('show', `${INTO}:LIST`), roles(project)]).toEqual([
    'both',
    'builder critic builder builder critic reflector',
  ]);
});

test("a builder's question blocks its task, and the answer reaches it", async () => {
  const project = await withTasks(['one'], {
    turns: { builder: [{ say: { status: 'blocked', reason: 'Which?' } }, adds('one')] },
  });
  expect(await project.json('loop')).toMatchObject({
    status: 'waiting',
    unresolved: [{ task: 't1', why: expect.stringContaining('Which?') }],
  });
  await project.hive('board', 'comment', 't1', 'THE-RED-ONE');
  await project.hive('board', 'reopen', 't1');
  expect([(await project.hive('loop')).code, project.calls('builder')[1].prompt]).toEqual([
    0,
    expect.stringContaining('THE-RED-ONE'),
  ]);
});
