import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { Project } from '../../support/project.ts';
import { adds, CRASHES, GREEN, MENDS, RED, writes } from '../../support/samples.ts';

const INTO = 'hive/integration';
const planned = (...tasks) => ({ say: { tasks: tasks.map(([id, ...after]) => ({ id, title: id, body: '', after })) } });
const MILESTONE = { say: { milestone: { title: 'First', body: 'THE-MILESTONE' } } };
const PLANNING = {
  pm: [MILESTONE, { say: { milestone: null } }],
  scout: [{ say: { report: 'THE-REPORT' } }],
  architect: [planned(['one'])],
};
const roles = (project) =>
  project
    .calls()
    .map(({ role }) => role)
    .join(' ');
const states = async (project) => (await project.board()).map(({ title, state }) => `${title}: ${state}`);

async function withTasks(titles, options) {
  const project = new Project({ files: GREEN, ...options });
  await project.start(['board', 'import', '-'], { input: titles.map((title) => `- [ ] ${title}`).join('\n') }).ended;
  return project;
}

test('a goal is planned, built in order, reflected on, and applied', async () => {
  const turns = {
    ...PLANNING,
    architect: [planned(['two', 'one'], ['one'])],
    'builder:one': [adds('one')],
    'builder:two': [{ ...adds('two'), sh: 'test -f src/one.js' }],
    reflector: [{ say: { lessons: ['Export one thing.', 'export ONE thing'] } }],
  };
  const project = new Project({
    files: GREEN,
    turns,
    config: { notify: 'echo "$HIVE_EVENT $HIVE_MESSAGE" >> "$HOME/news"' },
  });
  const { code, json } = await project.hive('loop', '--goal', 'Grow', '--jobs', '2', '--json');
  expect([code, roles(project)]).toEqual([0, 'pm scout architect builder critic builder critic reflector pm']);
  expect(json).toMatchObject({ status: 'done', landed: [{ title: 'one' }, { title: 'two' }] });
  expect(json.spendByPhase).toContainEqual({
    name: 'builder',
    calls: 2,
    cost: null,
    tokens: null,
    callsOfUnknownCost: 2,
  });
  expect(project.calls('pm')[1].prompt).toMatch(/Done, newest first:\n- two\n- one[\s\S]*Export one thing/);
  expect(await project.json('memory', 'search', 'exports "OR')).toMatchObject([{ text: 'Export one thing.' }]);
  expect(project.read('../home/news')).toBe(`landed Landed on ${INTO}: one\nlanded Landed on ${INTO}: two\n`);
  expect([(await project.hive('apply', INTO)).code, project.read('src/two.js')]).toEqual([0, 'exports.two = true;\n']);
});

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

test.each([
  ['a bad key', { turns: { builder: [{ diagnostic: { kind: 'auth', error: '401' } }] } }, 1],
  ['a broken setup', { config: { setup: 'exit 1' } }, 0],
  ['a red base', { files: RED, turns: { builder: [adds('x')] }, config: { limits: { revisions: 0 } } }, 3],
])('%s stops the loop once, with one task', async (_, options, calls) => {
  const project = await withTasks(['one', 'two', 'three'], options);
  expect([(await project.hive('loop')).code, project.calls().length]).toEqual([1, calls]);
  expect((await project.board()).map(({ state }) => state)).toEqual(['open', 'open', 'open', 'blocked']);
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

test('of changes that land together, only the one that breaks the merge goes back', async () => {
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
