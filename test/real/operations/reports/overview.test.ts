import { expect, test } from 'vitest';
import { openFailures } from '../../../../src/operations/reports/status.ts';
import { openProject } from '../../../../src/orchestration/project/project.ts';
import { Project } from '../../../support/project.ts';

/** Stores a run as Hive would, with one step for each usage. */
function store({ runs, history }, id, status, calls = []) {
  runs.create({ id, title: `Task ${id}`, intent: 'coding', workflow: { name: 'w' }, given: { work: { base: '0' } } });
  for (const [agent, usage] of calls) {
    const outcome = { outcome: 'passed', value: {} };
    history.record(id, { type: 'step.finished', key: agent, phase: 'executor', agent, outcome, ms: 1, usage });
  }
  if (status === 'interrupted') runs.abandon(id);
  else if (status !== 'running') runs.finish({ ...runs.find(id), status });
}

test('agents shows the roles with their reasons, and who is passed over', async () => {
  const turns = {
    bob: [{ diagnostic: { kind: 'rate_limit', error: 'Slow down' } }],
    di: [{ say: { status: 'blocked', reason: '?' } }],
  };
  const project = new Project({ turns, config: { roles: { executor: ['bob', 'di'] }, checks: { test: 'true' } } });
  await project.run();
  const [{ agents, roles }, { stdout }] = await Promise.all([project.json('agents'), project.hive('agents')]);
  expect(agents.filter(({ outage }) => outage)).toMatchObject([{ name: 'bob', outage: { kind: 'rate_limit' } }]);
  expect(roles).toContainEqual({ role: 'executor', agents: ['bob', 'di'], next: 'di', why: 'roles.executor' });
  expect(roles).toContainEqual({ role: 'critic', agents: ['cy'], next: 'cy', why: 'as the reviewer' });
  expect(stdout).toMatch(/bob is passed over until[\s\S]*di for now/);
});

test("workflows draws the built-in ones and the user's own, also before there is an agent", async () => {
  const project = new Project({ config: { workflows: { audited: ['executor', { phase: 'audit', run: 'true' }] } } });
  const { stdout } = await project.hive('workflows');
  expect(stdout).toContain('chosen for coding, refactor\n  executor (bob) → tester → reviewer (cy)');
  expect(stdout).toContain('--workflow audited\n  executor (bob) → audit');
  expect(await new Project({ config: null }).json('workflows')).toHaveLength(7);
});

test('cost adds up by group, and an unknown price is never zero', async () => {
  const project = new Project();
  const stored = await openProject(project.root);
  store(stored, 'r1', 'failed', [['bob', {}]]);
  expect((await project.json('cost')).total).toEqual({ calls: 1, cost: null, tokens: null, callsOfUnknownCost: 1 });
  store(stored, 'r2', 'verified', [
    ['ann', { cost: 1.5, inputTokens: 900, outputTokens: 100 }],
    ['bob', {}],
  ]);
  const [byAgent, byRun] = await Promise.all([
    project.hive('cost', '--by', 'agent'),
    project.json('cost', '--by', 'run'),
  ]);
  expect(byAgent.stdout).toMatch(/bob +2 calls +tokens unknown +cost unknown\nann +1 call +1K tokens +\$1\.50/);
  expect(byAgent.stdout).toContain('Total: $1.50 + 2 of unknown cost, 1K tokens');
  expect(byRun.rows.map(({ name, cost }) => [name, cost])).toEqual([
    ['r2', 1.5],
    ['r1', null],
  ]);
});

test('status counts everything and lists only the newest', async () => {
  const project = new Project();
  const stored = await openProject(project.root);
  stored.database.transaction(() => {
    for (let n = 0; n < 30; n++) store(stored, `f${String(n).padStart(2, '0')}`, 'failed');
    for (const status of ['running', 'interrupted', 'waiting', 'verified']) store(stored, status, status);
    stored.board.add({ title: 'Open' });
    stored.board.update(stored.board.add({ title: 'Renew the key' }).id, { state: 'blocked' });
  });
  const [status, { stdout }] = await Promise.all([project.json('status'), project.hive('status')]);
  for (const group of ['running', 'interrupted', 'waiting'])
    expect(status[group]).toMatchObject({ count: 1, newest: [{ id: group }] });
  expect(stdout).toMatch(
    /Failed \(10 of 30\)\n {2}f29[\s\S]*Renew the key[\s\S]*Board: 1 open, 1 blocked\nLoop: not running/,
  );
});

test('status leaves out a failure that is mended, and a check that was run again', async () => {
  const stored = await openProject(new Project().root);
  const [open, closed] = ['Open', 'Closed'].map((title) => stored.board.add({ title }).id);
  stored.board.update(closed, { state: 'closed' });
  const runs = {
    unmended: { fixTask: open },
    mended: { fixTask: closed },
    earlier: { workflow: 'check', title: 'Check a' },
    other: { workflow: 'check', title: 'Check b' },
    later: { workflow: 'check', title: 'Check a', status: 'checked' },
  };
  for (const [id, result] of Object.entries(runs)) {
    store(stored, id, 'running');
    stored.runs.finish({ ...stored.runs.find(id), status: 'failed', ...result });
  }
  expect(openFailures(stored)).toMatchObject({ count: 2, newest: [{ id: 'other' }, { id: 'unmended' }] });
});

test('status sees a loop that is running', async () => {
  const project = new Project();
  const { child, ended } = project.start(['loop', '--watch']);
  try {
    await expect.poll(async () => (await project.json('status')).loop.running, { timeout: 30_000 }).toBe(true);
  } finally {
    child.kill();
    await ended;
  }
});
