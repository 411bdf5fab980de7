// What can happen to the workers of a run on Temporal.

import { readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { eventually } from '../../../support/eventually.ts';
import { APPROVES, adds, CRASHES, GREEN, HANGS, MENDS, TASK, writes } from '../../../support/samples.ts';
import { HIDDEN_BUTTON, inBrowser, SHOP } from '../../../support/shop.ts';
import { startTemporal } from './server.ts';
import { HELD, TemporalProject } from './temporal-project.ts';

const server = await startTemporal();
afterAll(() => server.stop());

const impatient = { engine: { heartbeatTimeout: '3s' } };
const FULL_RUN = ['run', TASK, '-w', 'planExecuteReview', '--json'];
const roles = (project) => project.calls().map(({ role }) => role);

test('when a worker is killed in a step, another finishes the run and repeats nothing else', async () => {
  const project = new TemporalProject(server, {
    config: impatient,
    turns: { executor: [{ ...adds('half'), ...HANGS }, MENDS] },
  });
  const first = await project.startWorker();
  const { ended } = await project.startUntil('executor', FULL_RUN);
  const second = await project.startWorker();
  first.child.kill('SIGKILL');
  const { json: run, stderr } = await ended;
  expect([run.status, roles(project)]).toEqual(['verified', ['planner', 'executor', 'executor', 'reviewer']]);
  expect(project.calls().map(({ cwd }) => cwd.startsWith(second.machine.outside))).toEqual([false, false, true, true]);
  expect(stderr).toMatch(/The worker \S+ fell silent. The executor step is handed out again/);
  expect(project.filesAt(run.commit)).not.toContain('src/half.js');
  expect(findProcess(project.calls('executor')[0].pid)).toBeUndefined();
  expect([project.remoteRefs(), await project.board()]).toEqual(['', []]);
});

test("a worker that returns after being given up does not replace its successor's work", async () => {
  const late = { ...writes({ ...MENDS.write, 'late.txt': '' }), ...HELD };
  const waits = { say: { verdict: 'pass', score: 90 }, sh: 'until [ -e "$OUTSIDE/judge" ]; do sleep 0.05; done' };
  const project = new TemporalProject(server, {
    config: impatient,
    turns: { executor: [late, MENDS], reviewer: [waits] },
  });
  const first = await project.startWorker();
  const { ended } = await project.startUntil('executor');
  first.child.kill('SIGSTOP');
  project.release();
  await project.startWorker();
  await eventually(() => expect(project.calls('reviewer')).toHaveLength(1));
  first.child.kill('SIGCONT');
  first.child.kill('SIGTERM');
  await first.ended;
  project.release('judge');
  const { json: run } = await ended;
  expect([run.status, run.steps.length]).toEqual(['verified', 3]);
  expect(project.filesAt(run.commit)).not.toContain('late.txt');
  expect(project.remoteRefs()).toBe('');
});

test('a step that ends three workers fails the run', async () => {
  const project = new TemporalProject(server, { config: impatient, turns: { executor: [HANGS] } });
  const { ended } = project.start(['run', TASK, '--json']);
  for (const count of [1, 2, 3]) {
    const { child } = await project.startWorker();
    await eventually(() => expect(project.calls()).toHaveLength(count));
    child.kill('SIGKILL');
  }
  const { json: run } = await ended;
  expect(run.failure).toEqual({ phase: 'executor', kind: 'environment', message: expect.stringMatching(/ends them/) });
  expect(await project.board()).toMatchObject([{ title: 'Fix: executor phase failed' }]);
});

test('a worker that is asked to leave finishes its step, and asked again hands it back', async () => {
  const project = new TemporalProject(server, {
    turns: { executor: [{ ...MENDS, ...HELD }], reviewer: [HANGS, APPROVES] },
  });
  const first = await project.startWorker();
  const { ended } = await project.startUntil('executor');
  first.child.kill('SIGTERM');
  await eventually(() => expect(first.output.stderr).toContain('It ends after'));
  project.release();
  expect((await first.ended).code).toBe(0);

  const second = await project.startWorker();
  await eventually(() => expect(project.calls('reviewer')).toHaveLength(1));
  second.child.kill('SIGINT');
  await eventually(() => expect(second.output.stderr).toContain('It ends after'));
  second.child.kill('SIGINT');
  await second.ended;
  expect(findProcess(project.calls('reviewer')[0].pid)).toBeUndefined();
  await project.startWorker();
  expect([(await ended).json.status, roles(project)]).toEqual(['verified', ['executor', 'reviewer', 'reviewer']]);
});

test('--jobs limits the steps of all agents together', async () => {
  const counts =
    'mkdir "$OUTSIDE/in/$$"; ls "$OUTSIDE/in" | wc -l >> "$OUTSIDE/counts"; sleep 1; rm -r "$OUTSIDE/in/$$"';
  const reviewer = [{ ...APPROVES, sh: `mkdir -p "$OUTSIDE/in"; ${counts}` }];
  const project = new TemporalProject(server, {
    config: { roles: { reviewer: ['ann', 'cy', 'di'] } },
    turns: { reviewer },
  });
  await project.startWorker(['--jobs', '2']);
  expect((await project.run('-w', 'fanOutReview')).status).toBe('verified');
  const seen = readFileSync(join(project.outside, 'counts'), 'utf8').trim().split('\n').map(Number);
  expect([seen.length, Math.max(...seen)]).toEqual([project.calls('reviewer').length, 2]);
});

test('each step goes to a worker that has its agent', async () => {
  const project = new TemporalProject(server);
  const builder = await project.startWorker(['--agent', 'bob', '--no-checks']);
  const judge = await project.startWorker(['--agent', 'cy']);
  expect((await project.run()).status).toBe('verified');
  expect(builder.output.stderr).toMatch(/executor/);
  expect(builder.output.stderr).not.toMatch(/tester|reviewer/);
  expect(project.calls('reviewer')[0].cwd).toContain(judge.machine.outside);
});

test('a step that no worker can take says so, and the run goes on once there is one', async () => {
  const project = new TemporalProject(server, { config: { engine: { workerTimeout: '1s' } } });
  await project.startWorker(['--agent', 'bob']);
  const { code, json: run, stderr } = await project.hive('run', TASK, '--json');
  expect(stderr).toContain(`No worker has the agent "cy". The reviewer step waits up to 1s`);
  expect([code, run.failure.kind, run.fixTask]).toEqual([4, 'no_worker', null]);
  await project.startWorker();
  expect([(await project.json('resume')).status, roles(project)]).toEqual(['verified', ['executor', 'reviewer']]);
});

test('a loop without workers stops and says why, and the next one goes on', async () => {
  const config = { engine: { workerTimeout: '1s' } };
  const project = new TemporalProject(server, { files: GREEN, config, turns: { builder: [adds('a'), adds('b')] } });
  for (const title of ['a', 'b']) await project.hive('board', 'add', title);
  const { code, stdout } = await project.hive('loop');
  expect([code, stdout]).toEqual([4, expect.stringContaining('No worker has the agent "bob"')]);
  await project.startWorker();
  expect((await project.hive('loop')).code).toBe(0);
  expect((await project.board()).map(({ state }) => state)).toEqual(['done', 'done']);
});

test('an agent that no worker has is passed over for its fallback at once', async () => {
  const project = new TemporalProject(server, { config: { roles: { executor: ['di', 'bob'] } } });
  await project.startWorker(['--agent', 'bob', '--agent', 'cy']);
  expect([(await project.run()).status, project.calls('executor')[0].name]).toEqual(['verified', 'bob']);
});

test("a fallback that no worker has does not hide the first agent's failure", async () => {
  const config = { roles: { executor: ['bob', 'di'] }, engine: { workerTimeout: '1s' }, limits: { retries: 0 } };
  const project = new TemporalProject(server, { config, turns: { bob: [CRASHES] } });
  await project.startWorker(['--agent', 'bob']);
  expect(await project.run()).toMatchObject({ code: 1, failure: { kind: 'crash' }, fixTask: expect.any(String) });
});

test("a step's log can be read while it runs, and is whole afterwards", async () => {
  const talks = { ...MENDS, sh: `echo EARLY-é >&2; ${HELD.sh}; echo LATE >&2` };
  const project = new TemporalProject(server, { turns: { executor: [talks] } });
  await project.startWorker();
  const { ended } = await project.startUntil('executor');
  await eventually(async () => expect((await project.hive('logs')).stdout).toContain('EARLY-é'));
  project.release();
  await ended;
  expect((await project.hive('logs', '--phase', 'executor')).stdout.match(/EARLY-é|LATE/g)).toEqual([
    'EARLY-é',
    'LATE',
  ]);
});

test('a worker that cannot reach the remote any more fails the step with the cause', async () => {
  const project = new TemporalProject(server, { config: impatient });
  const { machine } = await project.startWorker();
  machine.git('remote', 'set-url', 'origin', join(project.outside, 'gone.git'));
  expect((await project.run()).failure).toMatchObject({
    kind: 'environment',
    message: expect.stringMatching(/gone.git/),
  });
});

test('a report waits out an outage of the remote', async () => {
  const project = new TemporalProject(server, { turns: { executor: [{ ...MENDS, ...HELD }] } });
  const worker = await project.startWorker();
  const { ended } = await project.startUntil('executor');
  renameSync(project.remote, `${project.remote}.away`);
  project.release();
  await eventually(() => expect(worker.output.stderr).toContain('is slow or away'));
  renameSync(`${project.remote}.away`, project.remote);
  expect([(await ended).json.status, roles(project)]).toEqual(['verified', ['executor', 'reviewer']]);
});

test.each([
  ['commits', 0],
  ['reports', 1],
])('a remote that refuses %s fails the run after %i calls', async (kind, calls) => {
  const project = new TemporalProject(server);
  await project.startWorker();
  project.onPush(`! grep -q /${kind}/ || { echo NOT-HERE; exit 1; }`);
  const { failure, fixTask } = await project.run();
  expect(failure).toEqual({ phase: 'executor', kind: 'environment', message: expect.stringMatching(/NOT-HERE/) });
  expect([project.calls().length, fixTask]).toEqual([calls, 't1']);
});

test('a worker of another remote with the same name fails the run with that cause', async () => {
  const project = new TemporalProject(server);
  const machine = project.clone();
  const fork = join(machine.outside, basename(project.remote));
  machine.git('clone', '-q', '--bare', '.', fork);
  machine.git('remote', 'set-url', 'origin', fork);
  await project.startWorker([], machine);
  expect((await project.run()).failure.message).toContain('set engine.queue');
});

test('a worker that has left is missed at once', async () => {
  const project = new TemporalProject(server, { config: { engine: { workerTimeout: '1s' } } });
  const { child, ended } = await project.startWorker();
  child.kill('SIGINT');
  await ended;
  const { code, stderr } = await project.hive(TASK);
  expect([code, stderr]).toEqual([4, expect.not.stringContaining('were lost')]);
});

test('the checks do not run on a worker that lacks a file to copy', async () => {
  const project = new TemporalProject(server, { config: { copy: ['.env', 'nobody-has-this'] } });
  project.write({ '.env': '' });
  const { machine } = await project.startWorker();
  expect((await project.run()).failure).toMatchObject({
    phase: 'tester',
    message: expect.stringMatching(/lacks .env,/),
  });
  machine.write({ '.env': '' });
  expect((await project.run()).status).toBe('verified');
});

test.each([
  [{ agents: { ghost: { type: 'command', command: ['no-such-program'] } } }, ['--agent', 'ghost'], 2, /was not found/],
  [{}, ['--agent', 'bobb'], 2, /bobb/],
  [{}, ['--jobs', '0'], 2, /--jobs/],
  [{ engine: { type: 'local' } }, [], 2, /type: temporal/],
  [{ engine: { remote: 'nowhere' } }, [], 2, /remote "nowhere"/],
  [{ engine: { namespace: 'nobody' } }, [], 1, /namespace "nobody"/],
])('hive worker with %j and %j does not start', async (config, args, code, message) => {
  const result = await new TemporalProject(server, { config }).hive('worker', ...args);
  expect([result.code, result.stderr]).toEqual([code, expect.stringMatching(message)]);
});

test("one worker's pictures of the pages reach the owner, and another worker's reviewer", async () => {
  const looks = { ...APPROVES, sh: 'ls .hive-pages | wc -l | grep -q 6' };
  const project = new TemporalProject(server, {
    files: SHOP,
    config: {
      services: { queue: { start: 'node server.js' } },
      checks: { test: `node -e "fetch('http://127.0.0.1:' + process.env.HIVE_QUEUE_PORT)"` },
      app: inBrowser({ pages: ['/cart'] }),
    },
    turns: { executor: [writes(HIDDEN_BUTTON)], reviewer: [looks] },
  });
  await Promise.all([project.startWorker(['--agent', 'bob']), project.startWorker(['--agent', 'cy', '--no-checks'])]);
  const { status, failure, proof } = await project.run();
  expect(status, failure?.message).toBe('verified');
  expect(readFileSync(proof.pages[0].after, 'latin1').slice(1, 4)).toBe('PNG');
  expect(proof.pages[0].after.startsWith(project.root)).toBe(true);
});
