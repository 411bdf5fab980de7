import { expect, onTestFinished, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { CRASHES, HANGS, MENDED, MENDS, TASK, writes } from '../../../support/samples.ts';
import { isAlive, serve, WITH_APPROVAL } from '../../../support/served.ts';

const PATIENTLY = { timeout: 30_000 };

test('a run is started, sent back, approved and applied', async () => {
  const revised = `// Both bounds count.\n${MENDED}`;
  const project = new Project({
    config: WITH_APPROVAL,
    turns: { executor: [MENDS, writes({ 'src/clamp.js': revised })] },
  });
  const { client, end } = await serve(project);
  await expect(client.startRun({ task: TASK, workflow: 'gatd' })).rejects.toMatchObject({ status: 422 });
  const run = await client.startRun({ task: TASK, workflow: 'gated' });
  const { id } = run;
  expect(run.status).toBe('running');
  expect(await end(run)).toMatchObject({ status: 'waiting', waitsFor: 'approval' });
  expect((await client.overview()).waiting).toMatchObject([{ id }]);
  expect(await client.applyRun({ id })).toMatchObject({ applied: false, kind: 'unproven' });

  await end(await client.rejectRun({ id, note: 'Say why.' }));
  expect(await client.approveRun({ id, resume: false })).toMatchObject({ status: 'waiting', waitsFor: 'resume' });
  expect(await end(await client.resumeRun({ id }))).toMatchObject({ status: 'verified' });

  const { timeline, plan } = await client.getRun({ id });
  expect(timeline.map(({ revision, phase, state }) => `${revision} ${phase} ${state}`)).toEqual([
    ...['planner', 'executor', 'tester', 'reviewer'].map((phase) => `0 ${phase} passed`),
    '0 approval rejected',
    ...['executor', 'tester', 'reviewer', 'approval'].map((phase) => `1 ${phase} passed`),
  ]);
  expect(plan.summary).toBe('Add the missing bound.');
  expect((await client.getDiff({ id })).diff).toContain('+// Both bounds');
  expect((await client.getDiff({ id, commit: timeline[1].commit })).diff).not.toContain('Both bounds');
  await expect(client.getDiff({ id, commit: 'HEAD' })).rejects.toThrow('no candidate');
  const log = await client.getLog({ id, step: timeline[5].key });
  expect(log.text).toContain('Say why.');
  expect((await client.getLog({ id, step: timeline[5].key, from: log.next })).text).toBe('');
  expect((await client.getReceipt({ id })).receipt.redToGreen).toEqual([expect.stringContaining('lowers high')]);
  expect((await client.statistics()).agents).toEqual([{ agent: 'bob', runs: 1, verifiedAtFirstAttempt: 0 }]);
  expect((await client.cost()).agent).toContainEqual(expect.objectContaining({ name: 'bob', calls: 2, cost: null }));

  expect(await client.applyRun({ id })).toMatchObject({ applied: true });
  expect(project.read('src/clamp.js')).toBe(revised);
  expect((await client.getRun({ id })).applied).toBe(true);
});

test('a stopping server cancels its runs, and a watcher misses nothing that happens while it is away', async () => {
  const project = new Project({ config: { limits: { retries: 0 } }, turns: { executor: [HANGS, CRASHES] } });
  const first = await serve(project);
  const { client } = first;
  const [events, connections, over] = [[], [], new AbortController()];
  onTestFinished(() => over.abort());
  void client.watch({
    signal: over.signal,
    onEvent: (event) => events.push(event),
    onConnection: (isUp) => connections.push(isUp),
  });
  await expect.poll(() => connections, PATIENTLY).toEqual([true]);
  const { id } = await client.startRun({ task: TASK });
  await expect.poll(() => project.calls(), PATIENTLY).toHaveLength(1);
  expect((await first.stop()).code).toBe(0);
  expect(isAlive(project.calls()[0].pid)).toBe(false);

  const failed = await project.run();
  await serve(project, ['serve', '--port', first.port]);
  const endings = () => events.filter(({ type }) => type === 'run.ended').map(({ run, status }) => [run, status]);
  await expect.poll(endings, PATIENTLY).toEqual([
    [id, 'cancelled'],
    [failed.id, 'failed'],
  ]);
  expect(events.map((event) => event.id)).toEqual(events.map((_, index) => index + 1));

  const page = await client.listRuns({ limit: 1 });
  expect(page.items).toMatchObject([{ id: failed.id }]);
  expect(await client.listRuns({ cursor: page.next })).toMatchObject({ items: [{ id }], next: null });
  expect((await client.listRuns({ search: 'CLAMP', status: 'cancelled' })).items).toMatchObject([{ id }]);
  await expect(client.claimTask({ id: failed.fixTask })).rejects.toThrow('is a fix task');
});
