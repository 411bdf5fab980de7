// What can happen to the owner of a run on Temporal, and to the server.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { eventually } from '../../../support/eventually.ts';
import { adds, GREEN, HANGS, MENDED, MENDS, TASK } from '../../../support/samples.ts';
import { freePort } from '../../support/port.ts';
import { interrupt, startHalfDone } from './contract.ts';
import { startTemporal } from './server.ts';
import { HELD, TemporalProject } from './temporal-project.ts';

const server = await startTemporal();
afterAll(() => server.stop());

const roles = (project) => project.calls().map(({ role }) => role);

/** A run whose executor waits for `project.release()`. */
async function heldRun(config = {}) {
  const project = new TemporalProject(server, { config, turns: { executor: [{ ...MENDS, ...HELD }] } });
  const worker = await project.startWorker();
  const owner = await project.startUntil('executor', ['run', TASK, '-w', 'planExecuteReview', '--json']);
  return { project, worker, owner, id: project.calls()[0].run };
}

const EACH_ONCE = ['planner', 'executor', 'reviewer'];

test.each(['before', 'after'])('a step goes on while its owner is dead, and ends %s the resume', async (when) => {
  const { project, worker, owner } = await heldRun();
  owner.child.kill('SIGKILL');
  await owner.ended;
  expect(await project.json('runs')).toMatchObject([{ status: 'interrupted' }]);
  if (when === 'before') {
    project.release();
    await eventually(() => expect(project.remoteRefs().match(/reports/g)).toHaveLength(2));
  }
  const resumed = project.start(['resume', '--json']);
  await eventually(async () => expect((await project.json('runs'))[0].status).not.toBe('interrupted'));
  project.release();
  expect((await resumed.ended).json).toMatchObject({ status: 'verified', spend: { calls: 3 } });
  expect([roles(project), worker.child.exitCode]).toEqual([EACH_ONCE, null]);
});

test('a note that its dead owner missed still breaks into the step on the worker', async () => {
  const project = new TemporalProject(server);
  await project.startWorker();
  const { child, ended } = await startHalfDone(project);
  child.kill('SIGKILL');
  await ended;
  await interrupt(project, 'USE-MIN');
  const run = await project.json('resume');
  expect([run.status, project.calls('executor')[1].prompt]).toEqual(['verified', expect.stringContaining('USE-MIN')]);
  expect(project.filesAt(run.commit)).toContain('src/half.js');
});

test('a run that waits for a worker can be paused', async () => {
  const project = new TemporalProject(server);
  const { ended, output } = project.start(['run', TASK, '--json']);
  await eventually(() => expect(output.stderr).toContain('No worker has'));
  await interrupt(project);
  expect((await ended).json).toMatchObject({ status: 'waiting', failure: { message: 'Paused by the user.' } });
});

test('cancelling a run whose owner is dead ends its agent on the worker', async () => {
  const { project, owner, id } = await heldRun();
  owner.child.kill('SIGKILL');
  await owner.ended;
  expect((await project.json('cancel', id)).status).toBe('cancelled');
  expect([findProcess(project.calls('executor')[0].pid), project.remoteRefs()]).toEqual([undefined, '']);
  expect(await project.status(id)).toBe('CANCELED');
});

test('cancelling a run that waits closes its workflow', async () => {
  const project = new TemporalProject(server, { config: { workflows: { own: ['executor', 'tester', 'approval'] } } });
  await project.startWorker();
  const { id } = await project.run('-w', 'own');
  await project.hive('cancel', id);
  expect([await project.status(id), project.remoteRefs()]).toEqual(['CANCELED', '']);
});

test.each(['cancel', 'terminate'])('"temporal workflow %s" cancels the run', async (command) => {
  const { project, owner, id } = await heldRun();
  await project.workflow(command, id);
  expect((await owner.ended).json.status).toBe('cancelled');
  await eventually(() => expect(findProcess(project.calls('executor')[0].pid)).toBeUndefined());
});

test('a killed loop is taken up by the next, which lands each task once', async () => {
  const turns = { 'builder:a': [{ ...adds('a'), ...HELD }], 'builder:b': [{ ...adds('b'), ...HELD }] };
  const project = new TemporalProject(server, { files: GREEN, turns });
  await project.startWorker();
  for (const title of ['a', 'b']) await project.hive('board', 'add', title);
  const { child, ended } = project.start(['loop', '--jobs', '2']);
  await eventually(() => expect(project.calls('builder')).toHaveLength(2));
  child.kill('SIGKILL');
  await ended;
  project.release();
  expect((await project.hive('loop', '--jobs', '2')).code).toBe(0);
  expect(project.filesAt('hive/integration')).toEqual(expect.arrayContaining(['src/a.js', 'src/b.js']));
  expect([
    project.calls('builder').length,
    project.git('rev-list', '--count', '--no-merges', 'main..hive/integration'),
  ]).toEqual([2, '2']);
});

test('a step that ends while the server is away is not repeated', async () => {
  const { project, owner } = await heldRun();
  await server.stop();
  project.release();
  await eventually(() => expect(owner.output.stderr).toContain('does not answer. The run waits'));
  await server.start();
  expect([(await owner.ended).json.status, roles(project)]).toEqual(['verified', EACH_ONCE]);
  expect(owner.output.stderr).toContain('answers again');
});

test('a server that has lost its database gets the run again after its finished steps', async () => {
  const { project, owner } = await heldRun();
  await server.stop();
  server.forget();
  await server.start();
  await eventually(() => expect(project.calls('executor')).toHaveLength(2));
  project.release();
  expect([(await owner.ended).json.status, project.calls('planner').length]).toEqual(['verified', 1]);
});

test('a step that ended while that server was away is not repeated either', async () => {
  const { project, owner } = await heldRun();
  await server.stop();
  server.forget();
  project.release();
  await eventually(() => expect(project.remoteRefs().match(/reports/g)).toHaveLength(2));
  await server.start();
  expect([(await owner.ended).json.status, roles(project)]).toEqual(['verified', EACH_ONCE]);
});

test('a run whose workflow is lost twice fails, and keeps its work', async () => {
  const project = new TemporalProject(server, { turns: { reviewer: [HANGS] } });
  await project.startWorker();
  const { ended } = project.start(['run', TASK, '--json']);
  for (const count of [1, 2]) {
    await eventually(() => expect(project.calls('reviewer')).toHaveLength(count));
    await server.stop();
    server.forget();
    await server.start();
  }
  const { json: run } = await ended;
  expect([run.failure.phase, project.git('show', `${run.branch}:src/clamp.js`)]).toEqual(['engine', MENDED.trim()]);
});

test('a remote that refuses a large payload interrupts the run with its reason', async () => {
  const project = new TemporalProject(server);
  await project.startWorker();
  project.onPush('! grep -q /payloads/ || { echo TOO-LARGE; exit 1; }');
  const { code, stderr } = await project.start(['run', '--file', '-'], { input: 'Fix clamp. '.repeat(1e4) }).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining('TOO-LARGE')]);
  expect(await project.json('diagnostics')).toMatchObject([
    { phase: 'engine', error: expect.stringMatching(/TOO-LARGE/) },
  ]);
  project.onPush('true');
  expect((await project.json('resume')).status).toBe('verified');
});

test('a remote that hangs is reported, and does not keep the run from being cancelled', async () => {
  const project = new TemporalProject(server);
  project.onPush(`until [ -e ${project.outside}/go ]; do sleep 0.1; done`);
  onTestFinished(() => project.release());
  const { ended, output } = project.start(['run', TASK, '--json']);
  await eventually(() => expect(output.stderr).toContain('is slow or away'));
  expect((await project.hive('cancel', (await project.json('runs'))[0].id)).code).toBe(0);
  expect([(await ended).json.status, await project.json('diagnostics')]).toEqual(['cancelled', []]);
});

test('a run goes on locally once the engine is changed, and on Temporal again', async () => {
  const workflows = { own: ['executor', 'tester', 'reviewer', 'approval'] };
  const project = new TemporalProject(server, { config: { workflows }, turns: { executor: [MENDS, adds('more')] } });
  const { machine } = await project.startWorker();
  const { id } = await project.run('-w', 'own');
  project.configure({ engine: { type: 'local' } });
  await project.hive('reject', id, '--note', 'More.');
  expect((await project.hive('resume', id)).stderr).toContain('began on Temporal');
  project.configure({});
  await project.hive('approve', id);
  expect((await project.json('resume', id)).status).toBe('verified');
  expect(project.calls('executor').map(({ cwd }) => cwd.startsWith(machine.outside))).toEqual([true, false]);
});

test('with no server, no run is started', async () => {
  const project = new TemporalProject(server, { config: { engine: { address: `127.0.0.1:${await freePort()}` } } });
  const { code, stderr } = await project.hive(TASK);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Temporal at 127.0.0.1:\d+.*ECONNREFUSED/s)]);
  expect(await project.json('runs')).toEqual([]);
});

test.each([[{}], ['nonsense']])('the input %j fails its workflow', async (input) => {
  const { project, owner, id } = await heldRun();
  const queue = (await project.history(id)).events[0].workflowExecutionStartedEventAttributes.taskQueue.name;
  await project.workflow('start', 'bad', '--type', 'hiveRun', '--task-queue', queue, '--input', JSON.stringify(input));
  await eventually(async () => expect(await project.status('bad')).toBe('FAILED'));
  project.release();
  expect((await owner.ended).json.status).toBe('verified');
});

test('neither a secret nor anything large enters the history', async () => {
  const floods = `echo "$WORKER_API_KEY $TEMPORAL_API_KEY" >&2; node -e "fs.writeFileSync('big.txt', 'DIFF\\n'.repeat(2e5)); console.error('LOG'.repeat(1e6))"`;
  const executor = [{ ...MENDS, sh: floods, say: 'REPLY '.repeat(1e5) }];
  const agents = { idle: { type: 'command', command: ['true'], env: { HIDDEN: 'in-the-config' } } };
  const project = new TemporalProject(server, {
    config: { agents },
    turns: { executor },
    env: { OWNER_TOKEN: 'of-the-owner-1' },
  });
  await project.startWorker([], project.clone({ WORKER_API_KEY: 'of-the-worker-2' }));
  const task = `Use of-the-owner-1 to fix clamp. ${'TASK '.repeat(1e5)}`;
  const { json: run } = await project.start(['run', '--file', '-', '-w', 'simpleChain', '--json'], { input: task })
    .ended;
  expect([run.status, project.git('cat-file', '-s', `${run.commit}:big.txt`)]).toEqual(['verified', '1000000']);
  expect(project.calls('reviewer')[0].prompt).toContain('TASK '.repeat(1e5).trim());
  expect((await project.hive('logs')).stdout).toMatch(/\[secret\] \n(LOG){1000}/);

  const history = await project.payloads(run.id);
  expect(history).toContain('main/executor');
  expect(history).not.toMatch(/of-the-owner|of-the-worker|in-the-config|LOGLOG|DIFF|REPLY REPLY REPLY REPLY /);
  expect([history.length < 100_000, project.remoteRefs()]).toEqual([true, '']);
});

test('a run that waits again and again starts a new history each time', async () => {
  const project = new TemporalProject(server, {
    config: { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] } },
  });
  project.play({ executor: [MENDS, adds('a'), adds('b')] });
  await project.startWorker();
  const { id } = await project.run('-w', 'own');
  const lengths = [];
  for (const _ of [1, 2]) {
    await project.hive('reject', id, '--note', 'More.');
    await project.hive('resume', id);
    lengths.push(
      (await project.history(id)).events.filter(({ eventType }) => /ACTIVITY_TASK_SCHEDULED/.test(eventType)).length,
    );
  }
  expect(lengths).toEqual([10, 10]);
});

test("a program's own agent works in that program, and the rest on the workers", async () => {
  const project = new TemporalProject(server);
  await project.startWorker();
  const script = join(project.outside, 'own.mjs');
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
  expect([(await project.start([], { bin: script }).ended).stdout, roles(project)]).toEqual([
    'verified\n',
    ['reviewer'],
  ]);
});
