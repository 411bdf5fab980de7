import { expect, test } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { INTO, MILESTONE, PLANNING, roles, states, withTasks } from '../../../support/loop.ts';
import { Project } from '../../../support/project.ts';
import { adds, CRASHES, GREEN, MENDS, RED } from '../../../support/samples.ts';

test('a fix task is given up after its attempts, until a person reopens it', async () => {
  const project = await withTasks(['one'], { turns: { builder: [CRASHES] }, config: { limits: { retries: 0 } } });
  expect(await project.hive('loop')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/t2 +blocked[\s\S]*out of cheese/),
  });
  expect([(await project.hive('loop')).code, roles(project)]).toEqual([1, 'builder builder builder']);
  project.play({ builder: [adds('one')] });
  await project.hive('board', 'reopen', 't2');
  expect((await project.hive('loop')).code).toBe(0);
  expect(await states(project)).toEqual(['one: done', 'Fix: builder phase failed: done']);
  expect(project.git('log', '--format=%s', '-1', INTO)).toBe('one');
});

test("a fix task from hive run is proved on the user's own phase", async () => {
  const workflows = { own: ['executor', 'tester', { phase: 'audit', run: 'test -f src/licence.js' }, 'reviewer'] };
  const project = new Project({
    config: { workflows, limits: { revisions: 0 } },
    turns: { builder: [MENDS, { write: { ...MENDS.write, ...adds('licence').write } }] },
  });
  await project.run('-w', 'own');
  expect((await project.hive('loop')).code).toBe(0);
  expect(await project.board()).toMatchObject([{ title: 'Fix: audit phase failed', state: 'done', attempts: 1 }]);
});

test('a change that passes alone and fails on the merged tree gets a fix task', async () => {
  const together =
    'touch "$OUTSIDE/up-$HIVE_TASK_TITLE"; until [ "$(ls "$OUTSIDE" | grep -c ^up-)" = 4 ]; do sleep 0.05; done';
  const turns = Object.fromEntries(
    ['a', 'b', 'c', 'd'].map((name) => [`builder:${name}`, [{ ...adds(name), sh: together }]]),
  );
  const config = { checks: { apart: '! ls src/b.js src/d.js' }, limits: { revisions: 0 } };
  const project = await withTasks(['a', 'b', 'c', 'd'], { turns, config });
  expect((await project.hive('loop', '--jobs', '4', '--cycles', '1')).code).toBe(1);
  expect(
    project
      .filesAt(INTO)
      .filter((file) => /^src\/.\.js/.test(file))
      .join(),
  ).toMatch(/^src\/a.js,(src\/b.js,src\/c.js|src\/c.js,src\/d.js)$/);
  expect((await states(project)).at(-1)).toBe('Fix: land phase failed: open');
});

test('nothing lands without a check, and a pm with endless idle milestones is not asked for ever', async () => {
  const turns = { ...PLANNING, pm: [MILESTONE], builder: [adds('one')] };
  const project = new Project({ files: GREEN, turns, config: { checks: {} } });
  expect([(await project.hive('loop', '--goal', 'Grow')).code, project.calls('pm').length]).toEqual([4, 2]);
  expect(project.git('rev-parse', INTO)).toBe(project.base);
});

test("--watch takes new tasks and the user's commits, sleeps through a rate limit, and is the only loop", async () => {
  const limited = { diagnostic: { kind: 'rate_limit', error: 'later', retryAfter: 0.01 } };
  const project = await withTasks(['one'], {
    turns: { builder: [adds('one'), limited, limited, limited, limited, adds('two')] },
  });
  const { child, ended } = project.start(['loop', '--watch']);
  await eventually(() => expect(roles(project)).toBe('builder critic reflector'));
  expect(await project.hive('loop')).toMatchObject({ code: 2, stderr: expect.stringContaining('Another loop') });
  project.write({ 'src/users.js': '' });
  project.commit('By the user');
  await project.hive('board', 'add', 'two');
  await eventually(() => expect(project.calls('reflector')).toHaveLength(2));
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 143, stderr: expect.stringContaining('Sleeping until') });
  expect(project.filesAt(INTO)).toEqual(expect.arrayContaining(['src/one.js', 'src/users.js', 'src/two.js']));
});

test("a fix passes the failed workflow's approval, and is dropped with the task that it came from", async () => {
  const config = { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] }, limits: { retries: 0 } };
  const turns = { executor: [CRASHES], builder: [adds('fix')], 'builder:unwanted': [CRASHES] };
  const project = await withTasks(['unwanted'], { config, turns });
  await project.run('-w', 'own');
  await project.hive('loop', '--cycles', '1');
  await project.hive('board', 'close', 't1');
  expect([(await project.hive('loop')).code, project.git('rev-parse', INTO)]).toEqual([1, project.base]);
  expect((await project.board()).map(({ state }) => state)).toEqual(['closed', 'blocked', 'closed']);
  await project.hive('approve', (await project.board())[1].run);
  expect([(await project.hive('loop')).code, project.filesAt(INTO)]).toEqual([
    0,
    expect.arrayContaining(['src/fix.js']),
  ]);
});

test('a passing fault of the pm is got over without any check', async () => {
  const turns = {
    pm: [CRASHES, { say: { milestone: null } }],
    builder: [{ say: { status: 'unchanged', reason: 'Not ours.' } }],
  };
  const project = new Project({ turns, config: { checks: {}, limits: { retries: 0 } } });
  expect((await project.hive('loop', '--goal', 'Grow')).code).toBe(0);
  expect(await states(project)).toEqual(['Fix: pm phase failed: done']);
});

test("the user's red commit stays out of the integration branch, and their green one is taken in", async () => {
  const project = await withTasks(['one'], { turns: { builder: [adds('one'), adds('two')] } });
  project.git('branch', INTO);
  project.write(RED);
  project.commit('Break it');
  expect(await project.json('loop')).toMatchObject({ obstacles: [expect.stringContaining('were not taken in')] });
  expect(project.git('show', `${INTO}:src/clamp.js`)).toContain('Math.min');
  project.write({ ...GREEN, 'src/users.js': '' });
  project.commit('Mend it');
  await project.hive('board', 'add', 'two');
  expect([(await project.hive('loop')).code, project.filesAt(INTO)]).toEqual([
    0,
    expect.arrayContaining(['src/users.js']),
  ]);
});

test('a phase that is only named "land" reports no landing', async () => {
  const config = {
    workflows: { own: ['executor', 'tester', { phase: 'land', run: 'true' }, 'reviewer'] },
    limits: { retries: 0 },
  };
  const project = new Project({ config, turns: { executor: [CRASHES], builder: [MENDS], critic: [CRASHES] } });
  await project.run('-w', 'own');
  const summary = await project.json('loop', '--cycles', '1');
  expect((await project.json('runs'))[0].steps).toContainEqual(
    expect.objectContaining({ phase: 'land', outcome: 'passed' }),
  );
  expect(summary.landed).toEqual([]);
});
