// What can happen to the workers of a run on Temporal.
import { readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { eventually } from '../../../support/eventually.ts';
import { APPROVES, adds, CRASHES, GREEN, HANGS, MENDS, TASK, writes } from '../../../support/samples.ts';
import { startTemporal } from './server.ts';
import { HELD, Team } from './team.ts';

const server = await startTemporal();
afterAll(() => server.stop());

const impatient = { engine: { heartbeatTimeout: '3s' } };
const FULL_RUN = ['run', TASK, '-w', 'planExecuteReview', '--json'];
const roles = (team) => team.calls().map(({ role }) => role);

test('when a worker is killed in a step, another finishes the run and repeats nothing else', async () => {
  const team = new Team(server, { config: impatient, turns: { executor: [{ ...adds('half'), ...HANGS }, MENDS] } });
  const first = await team.hire();
  const { ended } = await team.startUntil('executor', FULL_RUN);
  const second = await team.hire();
  first.child.kill('SIGKILL');
  const { json: run, stderr } = await ended;
  expect([run.status, roles(team)]).toEqual(['verified', ['planner', 'executor', 'executor', 'reviewer']]);
  expect(team.calls().map(({ cwd }) => cwd.startsWith(second.machine.outside))).toEqual([false, false, true, true]);
  expect(stderr).toMatch(/The worker \S+ fell silent. The executor step is handed out again/);
  expect(team.filesAt(run.commit)).not.toContain('src/half.js');
  expect(findProcess(team.calls('executor')[0].pid)).toBeUndefined();
  expect([team.parcels(), await team.board()]).toEqual(['', []]);
});

test("a worker that returns after being given up does not replace its successor's work", async () => {
  const late = { ...writes({ ...MENDS.write, 'late.txt': '' }), ...HELD };
  const waits = { say: { verdict: 'pass', score: 90 }, sh: 'until [ -e "$OUTSIDE/judge" ]; do sleep 0.05; done' };
  const team = new Team(server, { config: impatient, turns: { executor: [late, MENDS], reviewer: [waits] } });
  const first = await team.hire();
  const { ended } = await team.startUntil('executor');
  first.child.kill('SIGSTOP');
  team.release();
  await team.hire();
  await eventually(() => expect(team.calls('reviewer')).toHaveLength(1));
  first.child.kill('SIGCONT');
  first.child.kill('SIGTERM');
  await first.ended;
  team.release('judge');
  const { json: run } = await ended;
  expect([run.status, run.steps.length]).toEqual(['verified', 3]);
  expect(team.filesAt(run.commit)).not.toContain('late.txt');
  expect(team.parcels()).toBe('');
});

test('a step that ends three workers fails the run', async () => {
  const team = new Team(server, { config: impatient, turns: { executor: [HANGS] } });
  const { ended } = team.start(['run', TASK, '--json']);
  for (const count of [1, 2, 3]) {
    const { child } = await team.hire();
    await eventually(() => expect(team.calls()).toHaveLength(count));
    child.kill('SIGKILL');
  }
  const { json: run } = await ended;
  expect(run.failure).toEqual({ phase: 'executor', kind: 'environment', message: expect.stringMatching(/ends them/) });
  expect(await team.board()).toMatchObject([{ title: 'Fix: executor phase failed' }]);
});

test('a worker that is asked to leave finishes its step, and asked again hands it back', async () => {
  const team = new Team(server, { turns: { executor: [{ ...MENDS, ...HELD }], reviewer: [HANGS, APPROVES] } });
  const first = await team.hire();
  const { ended } = await team.startUntil('executor');
  first.child.kill('SIGTERM');
  await eventually(() => expect(first.output.stderr).toContain('It ends after'));
  team.release();
  expect((await first.ended).code).toBe(0);

  const second = await team.hire();
  await eventually(() => expect(team.calls('reviewer')).toHaveLength(1));
  second.child.kill('SIGINT');
  await eventually(() => expect(second.output.stderr).toContain('It ends after'));
  second.child.kill('SIGINT');
  await second.ended;
  expect(findProcess(team.calls('reviewer')[0].pid)).toBeUndefined();
  await team.hire();
  expect([(await ended).json.status, roles(team)]).toEqual(['verified', ['executor', 'reviewer', 'reviewer']]);
});

test('--jobs limits the steps of all agents together', async () => {
  const counts =
    'mkdir "$OUTSIDE/in/$$"; ls "$OUTSIDE/in" | wc -l >> "$OUTSIDE/counts"; sleep 1; rm -r "$OUTSIDE/in/$$"';
  const reviewer = [{ ...APPROVES, sh: `mkdir -p "$OUTSIDE/in"; ${counts}` }];
  const team = new Team(server, { config: { roles: { reviewer: ['ann', 'cy', 'di'] } }, turns: { reviewer } });
  await team.hire(['--jobs', '2']);
  expect((await team.run('-w', 'fanOutReview')).status).toBe('verified');
  const seen = readFileSync(join(team.outside, 'counts'), 'utf8').trim().split('\n').map(Number);
  expect([seen.length, Math.max(...seen)]).toEqual([team.calls('reviewer').length, 2]);
});

test('each step goes to a worker that has its agent', async () => {
  const team = new Team(server);
  const builder = await team.hire(['--agent', 'bob', '--no-checks']);
  const judge = await team.hire(['--agent', 'cy']);
  expect((await team.run()).status).toBe('verified');
  expect(builder.output.stderr).toMatch(/executor/);
  expect(builder.output.stderr).not.toMatch(/tester|reviewer/);
  expect(team.calls('reviewer')[0].cwd).toContain(judge.machine.outside);
});

test('a step that no worker can take says so, and the run goes on once there is one', async () => {
  const team = new Team(server, { config: { engine: { workerTimeout: '1s' } } });
  await team.hire(['--agent', 'bob']);
  const { code, json: run, stderr } = await team.hive('run', TASK, '--json');
  expect(stderr).toContain(`No worker has the agent "cy". The reviewer step waits up to 1s`);
  expect([code, run.failure.kind, run.fixTask]).toEqual([4, 'no_worker', null]);
  await team.hire();
  expect([(await team.json('resume')).status, roles(team)]).toEqual(['verified', ['executor', 'reviewer']]);
});

test('a loop without workers stops and says why, and the next one goes on', async () => {
  const config = { engine: { workerTimeout: '1s' } };
  const team = new Team(server, { files: GREEN, config, turns: { builder: [adds('a'), adds('b')] } });
  for (const title of ['a', 'b']) await team.hive('board', 'add', title);
  const { code, stdout } = await team.hive('loop');
  expect([code, stdout]).toEqual([4, expect.stringContaining('No worker has the agent "bob"')]);
  await team.hire();
  expect((await team.hive('loop')).code).toBe(0);
  expect((await team.board()).map(({ state }) => state)).toEqual(['done', 'done']);
});

test('an agent that no worker has is passed over for its fallback at once', async () => {
  const team = new Team(server, { config: { roles: { executor: ['di', 'bob'] } } });
  await team.hire(['--agent', 'bob', '--agent', 'cy']);
  expect([(await team.run()).status, team.calls('executor')[0].name]).toEqual(['verified', 'bob']);
});

test("a fallback that no worker has does not hide the first agent's failure", async () => {
  const config = { roles: { executor: ['bob', 'di'] }, engine: { workerTimeout: '1s' }, limits: { retries: 0 } };
  const team = new Team(server, { config, turns: { bob: [CRASHES] } });
  await team.hire(['--agent', 'bob']);
  expect(await team.run()).toMatchObject({ code: 1, failure: { kind: 'crash' }, fixTask: expect.any(String) });
});

test("a step's log can be read while it runs, and is whole afterwards", async () => {
  const talks = { ...MENDS, sh: `echo EARLY-é >&2; ${HELD.sh}; echo LATE >&2` };
  const team = new Team(server, { turns: { executor: [talks] } });
  await team.hire();
  const { ended } = await team.startUntil('executor');
  await eventually(async () => expect((await team.hive('logs')).stdout).toContain('EARLY-é'));
  team.release();
  await ended;
  expect((await team.hive('logs', '--phase', 'executor')).stdout.match(/EARLY-é|LATE/g)).toEqual(['EARLY-é', 'LATE']);
});

test('a worker that cannot reach the remote any more fails the step with the cause', async () => {
  const team = new Team(server, { config: impatient });
  const { machine } = await team.hire();
  machine.git('remote', 'set-url', 'origin', join(team.outside, 'gone.git'));
  expect((await team.run()).failure).toMatchObject({ kind: 'environment', message: expect.stringMatching(/gone.git/) });
});

test('a report waits out an outage of the remote', async () => {
  const team = new Team(server, { turns: { executor: [{ ...MENDS, ...HELD }] } });
  const worker = await team.hire();
  const { ended } = await team.startUntil('executor');
  renameSync(team.remote, `${team.remote}.away`);
  team.release();
  await eventually(() => expect(worker.output.stderr).toContain('is slow or away'));
  renameSync(`${team.remote}.away`, team.remote);
  expect([(await ended).json.status, roles(team)]).toEqual(['verified', ['executor', 'reviewer']]);
});

test.each([
  ['commits', 0],
  ['reports', 1],
])('a remote that refuses %s fails the run after %i calls', async (kind, calls) => {
  const team = new Team(server);
  await team.hire();
  team.onPush(`! grep -q /${kind}/ || { echo NOT-HERE; exit 1; }`);
  const { failure, fixTask } = await team.run();
  expect(failure).toEqual({ phase: 'executor', kind: 'environment', message: expect.stringMatching(/NOT-HERE/) });
  expect([team.calls().length, fixTask]).toEqual([calls, 't1']);
});

test('a worker of another remote with the same name fails the run with that cause', async () => {
  const team = new Team(server);
  const machine = team.clone();
  const fork = join(machine.outside, basename(team.remote));
  machine.git('clone', '-q', '--bare', '.', fork);
  machine.git('remote', 'set-url', 'origin', fork);
  await team.hire([], machine);
  expect((await team.run()).failure.message).toContain('set engine.queue');
});

test('a worker that has left is missed at once', async () => {
  const team = new Team(server, { config: { engine: { workerTimeout: '1s' } } });
  const { child, ended } = await team.hire();
  child.kill('SIGINT');
  await ended;
  const { code, stderr } = await team.hive(TASK);
  expect([code, stderr]).toEqual([4, expect.not.stringContaining('were lost')]);
});

test('the checks do not run on a worker that lacks a file to copy', async () => {
  const team = new Team(server, { config: { copy: ['.env', 'nobody-has-this'] } });
  team.write({ '.env': '' });
  const { machine } = await team.hire();
  expect((await team.run()).failure).toMatchObject({ phase: 'tester', message: expect.stringMatching(/lacks .env,/) });
  machine.write({ '.env': '' });
  expect((await team.run()).status).toBe('verified');
});

test.each([
  [{ agents: { ghost: { type: 'command', command: ['no-such-program'] } } }, ['--agent', 'ghost'], 2, /was not found/],
  [{}, ['--agent', 'bobb'], 2, /bobb/],
  [{}, ['--jobs', '0'], 2, /--jobs/],
  [{ engine: { type: 'local' } }, [], 2, /type: temporal/],
  [{ engine: { remote: 'nowhere' } }, [], 2, /remote "nowhere"/],
  [{ engine: { namespace: 'nobody' } }, [], 1, /namespace "nobody"/],
])('hive worker with %j and %j does not start', async (config, args, code, message) => {
  const result = await new Team(server, { config }).hive('worker', ...args);
  expect([result.code, result.stderr]).toEqual([code, expect.stringMatching(message)]);
});
