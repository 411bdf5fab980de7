import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitHub } from '../../../orchestration/forges/github-server.ts';
import { onForge } from '../../../orchestration/forges/scene.ts';
import { adds, GREEN, MENDS } from '../../../support/samples.ts';

let server = null;
beforeAll(async () => {
  server = await startGitHub();
});
afterAll(() => server?.stop());

const states = async (project) => (await project.board()).map(({ state }) => state);

test('during an outage the work stays on its branch, and the named command finishes, once', async () => {
  const { project, get } = await onForge(server);
  await server.misbehave([{ on: 'POST .*/pulls', status: 503, data: { message: 'Down' } }]);
  const run = await project.run('--pr');
  expect(run).toMatchObject({ code: 1, status: 'verified', error: expect.stringContaining(`hive pr ${run.id}`) });
  expect(project.git('rev-parse', run.branch)).toBe(run.commit);
  for (const _ of [1, 2]) expect((await project.hive('pr', run.id)).code).toBe(0);
  expect([(await get('/pulls?state=all')).length, project.calls('executor').length]).toEqual([1, 1]);
});

test('a server error is retried, a short rate limit waited out, and a long one reported', async () => {
  const { project, issue, forge } = await onForge(server);
  await issue('writer', 'Chore');
  await forge.label('writer', 1);
  const on = 'GET .*/issues$';
  const limit = (seconds) => ({
    on,
    status: 403,
    headers: { 'retry-after': seconds },
    data: { message: 'You have exceeded a secondary rate limit' },
  });
  await server.misbehave([limit('3600')]);
  expect(await project.hive('board', 'sync')).toMatchObject({ code: 1, stderr: expect.stringContaining('rate limit') });
  await server.misbehave([{ on, status: 502, data: {} }, limit('1')]);
  expect((await project.json('board', 'sync')).added).toHaveLength(1);
  expect(await server.misbehave([])).toBe(0);
});

test("gh's token is used, and the variable's reaches no check, setup or hook", async () => {
  const blind = 'test -z "$GH_ENTERPRISE_TOKEN"';
  const { project, forge } = await onForge(server, {
    config: { setup: blind, checks: { blind, test: 'node --test' } },
  });
  project.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${blind}\n`, '../bin/gh': `#!/bin/sh\necho ${forge.token}\n` });
  const { id, status } = await project.run();
  delete project.env.GH_ENTERPRISE_TOKEN;
  expect([status, (await project.json('pr', id)).pullRequest.draft]).toEqual(['verified', false]);
});

test('a waiting run opens its pull request when it is resumed', async () => {
  const turns = { executor: [{ say: { status: 'blocked', reason: 'Sure?' } }, MENDS] };
  const { project } = await onForge(server, { turns });
  expect(await project.run('--pr')).toMatchObject({ code: 4, pullRequest: null });
  expect(await project.json('resume', '--note', 'Yes')).toMatchObject({
    status: 'verified',
    pullRequest: { number: 1 },
  });
});

test('the loop outlasts an outage, and keeps to maxOpen and to the limit on revisions', async () => {
  const config = { forge: { maxOpen: 1 }, limits: { revisions: 0 } };
  const { project, forge, get } = await onForge(server, {
    files: GREEN,
    config,
    turns: { builder: [adds('one'), adds('two')] },
  });
  for (const title of ['one', 'two']) await project.hive('board', 'add', title);
  await server.misbehave(Array(9).fill({ on: 'POST .*/pulls', status: 503, data: { message: 'Down' } }));
  expect((await project.hive('loop', '--pr')).code).toBe(1);
  await server.misbehave([]);
  expect([(await project.hive('loop', '--pr')).code, await states(project)]).toEqual([4, ['active', 'open']]);

  await forge.review('writer', 1, 'Not like this.');
  await project.hive('loop', '--pr');
  expect([await states(project), project.calls('builder').length]).toEqual([['blocked', 'open'], 1]);
  await forge.api('writer', 'PATCH', '/pulls/1', { state: 'closed' });
  await project.hive('loop', '--pr');
  expect([await states(project), (await get('/pulls')).map(({ title }) => title)]).toEqual([
    ['blocked', 'active'],
    ['two'],
  ]);
});
