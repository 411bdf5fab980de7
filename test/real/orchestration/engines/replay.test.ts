// An upgrade must not strand an open workflow. HIVE_RECORD_HISTORIES=1 adds this version's histories to the samples.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Client, Connection } from '@temporalio/client';
import proto from '@temporalio/proto';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { afterAll, expect, test } from 'vitest';
import { version } from '../../../../package.json';
import { hostEnvironment } from '../../../support/host.ts';
import { APPROVES, adds, CRASHES, HANGS, MENDS, sendsBack, TASK } from '../../../support/samples.ts';
import { startTemporal } from './server.ts';
import { TemporalProject } from './temporal-project.ts';

const ROOT = join(import.meta.dirname, '../../../..');
const SAMPLES = join(import.meta.dirname, 'histories');

Runtime.install({ logger: new DefaultLogger('ERROR') });
const server = await startTemporal();
const connection = await Connection.connect({ address: server.address });
afterAll(async () => {
  await connection.close();
  await server.stop();
});

const { History } = proto.temporal.api.history.v1;

const replay = (history) =>
  Worker.runReplayHistory(
    { workflowBundle: { codePath: join(ROOT, 'dist/temporal-workflow.js') } },
    History.fromObject(history),
  );
const sample = (name) => JSON.parse(gunzipSync(readFileSync(join(SAMPLES, name))));

function withoutThisMachine(history, project) {
  const hide = (text) =>
    text.replaceAll(project.outside, '/team').replaceAll(ROOT, '/hive').replaceAll(hostname(), 'host');
  return JSON.stringify(history, (key, value) => {
    if (typeof value !== 'string') return value;
    return key === 'data' ? Buffer.from(hide(Buffer.from(value, 'base64').toString())).toString('base64') : hide(value);
  });
}

const gated = { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] } };
const SCENES = {
  revision: {
    config: { roles: { reviewer: ['ann', 'cy', 'di'] } },
    turns: {
      executor: [CRASHES, { diagnostic: { kind: 'rate_limit', retryAfter: 1 } }, MENDS, adds('more')],
      ann: [sendsBack('More.'), APPROVES],
      cy: [sendsBack('More.'), APPROVES],
    },
    play: (project) => project.run('-w', 'fanOutReview'),
    status: 'verified',
  },
  race: {
    config: { roles: { executor: ['bob', 'di'] } },
    turns: { bob: [HANGS], di: [MENDS] },
    play: (project) => project.run('-w', 'race'),
    status: 'verified',
  },
  waiting: { config: gated, play: (project) => project.run('-w', 'own'), status: 'waiting' },
  approved: {
    config: gated,
    async play(project) {
      const { id } = await project.run('-w', 'own');
      await project.hive('approve', id);
      return project.json('resume', id);
    },
    status: 'verified',
  },
  'lost-owner-and-worker': {
    config: { engine: { heartbeatTimeout: '3s' } },
    turns: { executor: [HANGS, MENDS] },
    async play(project, worker) {
      const owner = await project.startUntil('executor', ['run', TASK, '-w', 'planExecuteReview']);
      for (const { child } of [owner, worker]) child.kill('SIGKILL');
      await project.startWorker();
      return project.json('resume');
    },
    status: 'verified',
  },
  cancelled: {
    turns: { reviewer: [HANGS] },
    async play(project) {
      const { child, ended } = await project.startUntil('reviewer');
      child.kill('SIGINT');
      return (await ended).json;
    },
    status: 'cancelled',
  },
};

test.each(Object.entries(SCENES))('a new history replays: %s', async (name, { play, status, ...options }) => {
  const project = new TemporalProject(server, options);
  const run = await play(project, await project.startWorker());
  expect(run.status).toBe(status);
  const workflow = new Client({ connection }).workflow.getHandle(`${project.queue}/${run.id}`);
  const history = withoutThisMachine(await workflow.fetchHistory(), project);
  await expect(replay(JSON.parse(history))).resolves.toBeUndefined();
  if (hostEnvironment.HIVE_RECORD_HISTORIES)
    writeFileSync(join(SAMPLES, `${version}-${name}.json.gz`), gzipSync(history));
});

test.each(readdirSync(SAMPLES))('the recorded %s replays', async (name) => {
  await expect(replay(sample(name))).resolves.toBeUndefined();
});

test('a history whose steps the workflow would not take does not replay', async () => {
  const history = sample('0.1.0-revision.json.gz');
  const steps = history.events.map((event) => event.activityTaskScheduledEventAttributes);
  steps.findLast((step) => step?.activityType.name === 'perform').activityId = 'another step';
  await expect(replay(history)).rejects.toThrow(/Nondeterminism/);
});
