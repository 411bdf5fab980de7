// What can happen to the owner of a run on Temporal, and to the server.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { eventually } from '../../../support/eventually.ts';
import { adds, GREEN, HANGS, MENDED, MENDS, TASK } from '../../../support/samples.ts';
import { freePort } from '../../support/port.ts';
import { startTemporal } from './server.ts';
import { HELD, Team } from './team.ts';

const server = await startTemporal();
afterAll(() => server.stop());

const roles = (team) => team.calls().map(({ role }) => role);

/** A run whose executor waits for `team.release()`. */
async function heldRun(config = {}) {
  const team = new Team(server, { config, turns: { executor: [{ ...MENDS, ...HELD }] } });
  const worker = await team.hire();
  const owner = await team.startUntil('executor', ['run', TASK, '-w', 'planExecuteReview', '--json']);
  return { team, worker, owner, id: team.calls()[0].run };
}

const EACH_ONCE = ['planner', 'executor', 'reviewer'];

test.each(['before', 'after'])('a step goes on while its owner is dead, and ends %s the resume', async (when) => {
  const { team, worker, owner } = await heldRun();
  owner.child.kill('SIGKILL');
  await owner.ended;
  expect(await team.json('runs')).toMatchObject([{ status: 'interrupted' }]);
  if (when === 'before') {
    team.release();
    await eventually(() => expect(team.parcels().match(/reports/g)).toHaveLength(2));
  }
  const resumed = team.start(['resume', '--json']);
  await eventually(async () => expect((await team.json('runs'))[0].status).not.toBe('interrupted'));
  team.release();
  expect((await resumed.ended).json).toMatchObject({ status: 'verified', spend: { calls: 3 } });
  expect([roles(team), worker.child.exitCode]).toEqual([EACH_ONCE, null]);
});

test('cancelling a run whose owner is dead ends its agent on the worker', async () => {
  const { team, owner, id } = await heldRun();
  owner.child.kill('SIGKILL');
  await owner.ended;
  expect((await team.json('cancel', id)).status).toBe('cancelled');
  expect([findProcess(team.calls('executor')[0].pid), team.parcels()]).toEqual([undefined, '']);
  expect(await team.status(id)).toBe('CANCELED');
});

test('cancelling a run that waits closes its workflow', async () => {
  const team = new Team(server, { config: { workflows: { own: ['executor', 'tester', 'approval'] } } });
  await team.hire();
  const { id } = await team.run('-w', 'own');
  await team.hive('cancel', id);
  expect([await team.status(id), team.parcels()]).toEqual(['CANCELED', '']);
});

test.each(['cancel', 'terminate'])('"temporal workflow %s" cancels the run', async (command) => {
  const { team, owner, id } = await heldRun();
  await team.workflow(command, id);
  expect((await owner.ended).json.status).toBe('cancelled');
  await eventually(() => expect(findProcess(team.calls('executor')[0].pid)).toBeUndefined());
});

test('a killed loop is taken up by the next, which lands each task once', async () => {
  const turns = { 'builder:a': [{ ...adds('a'), ...HELD }], 'builder:b': [{ ...adds('b'), ...HELD }] };
  const team = new Team(server, { files: GREEN, turns });
  await team.hire();
  for (const title of ['a', 'b']) await team.hive('board', 'add', title);
  const { child, ended } = team.start(['loop', '--jobs', '2']);
  await eventually(() => expect(team.calls('builder')).toHaveLength(2));
  child.kill('SIGKILL');
  await ended;
  team.release();
  expect((await team.hive('loop', '--jobs', '2')).code).toBe(0);
  expect(team.filesAt('hive/integration')).toEqual(expect.arrayContaining(['src/a.js', 'src/b.js']));
  expect([
    team.calls('builder').length,
    team.git('rev-list', '--count', '--no-merges', 'main..hive/integration'),
  ]).toEqual([2, '2']);
});

test('a step that ends while the server is away is not repeated', async () => {
  const { team, owner } = await heldRun();
  await server.stop();
  team.release();
  await eventually(() => expect(owner.output.stderr).toContain('does not answer. The run waits'));
  await server.start();
  expect([(await owner.ended).json.status, roles(team)]).toEqual(['verified', EACH_ONCE]);
  expect(owner.output.stderr).toContain('answers again');
});

test('a server that has lost its database gets the run again after its finished steps', async () => {
  const { team, owner } = await heldRun();
  await server.stop();
  server.forget();
  await server.start();
  await eventually(() => expect(team.calls('executor')).toHaveLength(2));
  team.release();
  expect([(await owner.ended).json.status, team.calls('planner').length]).toEqual(['verified', 1]);
});

test('a step that ended while that server was away is not repeated either', async () => {
  const { team, owner } = await heldRun();
  await server.stop();
  server.forget();
  team.release();
  await eventually(() => expect(team.parcels().match(/reports/g)).toHaveLength(2));
  await server.start();
  expect([(await owner.ended).json.status, roles(team)]).toEqual(['verified', EACH_ONCE]);
});

test('a run whose workflow is lost twice fails, and keeps its work', async () => {
  const team = new Team(server, { turns: { reviewer: [HANGS] } });
  await team.hire();
  const { ended } = team.start(['run', TASK, '--json']);
  for (const count of [1, 2]) {
    await eventually(() => expect(team.calls('reviewer')).toHaveLength(count));
    await server.stop();
    server.forget();
    await server.start();
  }
  const { json: run } = await ended;
  expect([run.failure.phase, team.git('show', `${run.branch}:src/clamp.js`)]).toEqual(['engine', MENDED.trim()]);
});

test('a remote that refuses a large payload interrupts the run with its reason', async () => {
  const team = new Team(server);
  await team.hire();
  team.onPush('! grep -q /payloads/ || { echo TOO-LARGE; exit 1; }');
  const { code, stderr } = await team.start(['run', '--file', '-'], { input: 'Fix clamp. '.repeat(1e4) }).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining('TOO-LARGE')]);
  expect(await team.json('diagnostics')).toMatchObject([
    { phase: 'engine', error: expect.stringMatching(/TOO-LARGE/) },
  ]);
  team.onPush('true');
  expect((await team.json('resume')).status).toBe('verified');
});

test('a remote that hangs is reported, and does not keep the run from being cancelled', async () => {
  const team = new Team(server);
  team.onPush(`until [ -e ${team.outside}/go ]; do sleep 0.1; done`);
  onTestFinished(() => team.release());
  const { ended, output } = team.start(['run', TASK, '--json']);
  await eventually(() => expect(output.stderr).toContain('is slow or away'));
  expect((await team.hive('cancel', (await team.json('runs'))[0].id)).code).toBe(0);
  expect([(await ended).json.status, await team.json('diagnostics')]).toEqual(['cancelled', []]);
});

test('a run goes on locally once the engine is changed, and on Temporal again', async () => {
  const workflows = { own: ['executor', 'tester', 'reviewer', 'approval'] };
  const team = new Team(server, { config: { workflows }, turns: { executor: [MENDS, adds('more')] } });
  const { machine } = await team.hire();
  const { id } = await team.run('-w', 'own');
  team.configure({ engine: { type: 'local' } });
  await team.hive('reject', id, '--note', 'More.');
  expect((await team.hive('resume', id)).stderr).toContain('began on Temporal');
  team.configure({});
  await team.hive('approve', id);
  expect((await team.json('resume', id)).status).toBe('verified');
  expect(team.calls('executor').map(({ cwd }) => cwd.startsWith(machine.outside))).toEqual([true, false]);
});

test('with no server, no run is started', async () => {
  const team = new Team(server, { config: { engine: { address: `127.0.0.1:${await freePort()}` } } });
  const { code, stderr } = await team.hive(TASK);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Temporal at 127.0.0.1:\d+.*ECONNREFUSED/s)]);
  expect(await team.json('runs')).toEqual([]);
});

test.each([[{}], ['nonsense']])('the input %j fails its workflow', async (input) => {
  const { team, owner, id } = await heldRun();
  const queue = (await team.history(id)).events[0].workflowExecutionStartedEventAttributes.taskQueue.name;
  await team.workflow('start', 'bad', '--type', 'hiveRun', '--task-queue', queue, '--input', JSON.stringify(input));
  await eventually(async () => expect(await team.status('bad')).toBe('FAILED'));
  team.release();
  expect((await owner.ended).json.status).toBe('verified');
});

test('neither a secret nor anything large enters the history', async () => {
  const floods = `echo "$WORKER_API_KEY $TEMPORAL_API_KEY" >&2; node -e "fs.writeFileSync('big.txt', 'DIFF\\n'.repeat(2e5)); console.error('LOG'.repeat(1e6))"`;
  const executor = [{ ...MENDS, sh: floods, say: 'REPLY '.repeat(1e5) }];
  const agents = { idle: { type: 'command', command: ['true'], env: { HIDDEN: 'in-the-config' } } };
  const team = new Team(server, { config: { agents }, turns: { executor }, env: { OWNER_TOKEN: 'of-the-owner-1' } });
  await team.hire([], team.clone({ WORKER_API_KEY: 'of-the-worker-2' }));
  const task = `Use of-the-owner-1 to fix clamp. ${'TASK '.repeat(1e5)}`;
  const { json: run } = await team.start(['run', '--file', '-', '-w', 'simpleChain', '--json'], { input: task }).ended;
  expect([run.status, team.git('cat-file', '-s', `${run.commit}:big.txt`)]).toEqual(['verified', '1000000']);
  expect(team.calls('reviewer')[0].prompt).toContain('TASK '.repeat(1e5).trim());
  expect((await team.hive('logs')).stdout).toMatch(/\[secret\] \n(LOG){1000}/);

  const history = await team.payloads(run.id);
  expect(history).toContain('main/executor');
  expect(history).not.toMatch(/of-the-owner|of-the-worker|in-the-config|LOGLOG|DIFF|REPLY REPLY REPLY REPLY /);
  expect([history.length < 100_000, team.parcels()]).toEqual([true, '']);
});

test('a run that waits again and again starts a new history each time', async () => {
  const team = new Team(server, { config: { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] } } });
  team.play({ executor: [MENDS, adds('a'), adds('b')] });
  await team.hire();
  const { id } = await team.run('-w', 'own');
  const lengths = [];
  for (const _ of [1, 2]) {
    await team.hive('reject', id, '--note', 'More.');
    await team.hive('resume', id);
    lengths.push(
      (await team.history(id)).events.filter(({ eventType }) => /ACTIVITY_TASK_SCHEDULED/.test(eventType)).length,
    );
  }
  expect(lengths).toEqual([10, 10]);
});

test("a program's own agent works in that program, and the rest on the workers", async () => {
  const team = new Team(server);
  await team.hire();
  const script = join(team.outside, 'own.mjs');
  writeFileSync(
    script,
    `import { writeFileSync } from 'node:fs';
    import { runTask } from ${JSON.stringify(new URL('../../../../dist/index.js', import.meta.url))};
    const mine = { async call({ cwd }) {
      writeFileSync(cwd + '/src/clamp.js', ${JSON.stringify(MENDED)});
      return { outcome: 'passed', value: { text: 'Bounded it.' } };
    } };
    console.log((await runTask({ task: 'Fix clamp', agents: { mine }, executor: ['mine'] })).status);`,
  );
  expect([(await team.start([], { bin: script }).ended).stdout, roles(team)]).toEqual(['verified\n', ['reviewer']]);
});
