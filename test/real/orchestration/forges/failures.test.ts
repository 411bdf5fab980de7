import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitHub } from '../../../orchestration/forges/loopback/github.ts';
import { projectOnForge } from '../../../orchestration/forges/project-on-forge.ts';
import { adds, GREEN, MENDS } from '../../../support/samples.ts';

let server = null;
beforeAll(async () => {
  server = await startGitHub();
});
afterAll(() => server?.stop());

const states = async (project) => (await project.board()).map(({ state }) => state);

test('during an outage the work stays on its branch, and the named command finishes, once', async () => {
  const { project, forge } = await projectOnForge(server);
  await server.injectFaults([{ on: 'POST .*/pulls', status: 503, data: { message: 'Down' } }]);
  const run = await project.run('--pr');
  expect(run).toMatchObject({ code: 1, status: 'verified', error: expect.stringContaining(`hive pr ${run.id}`) });
  expect(project.git('rev-parse', run.branch)).toBe(run.commit);
  for (const _ of [1, 2]) expect((await project.hive('pr', run.id)).code).toBe(0);
  expect([(await forge.pulls()).length, project.calls('executor').length]).toEqual([1, 1]);
});

test("gh's token is used, and the variable's reaches no check, setup or hook", async () => {
  const noToken = 'test -z "$GH_ENTERPRISE_TOKEN"';
  const { project, forge } = await projectOnForge(server, {
    config: { setup: noToken, checks: { noToken, test: 'node --test' } },
  });
  project.write({
    '.git/hooks/pre-commit': `#!/bin/sh\n${noToken}\n`,
    '../bin/gh': `#!/bin/sh\necho ${forge.tokens.owner}\n`,
  });
  const { id, status } = await project.run();
  delete project.env.GH_ENTERPRISE_TOKEN;
  expect([status, (await project.json('pr', id)).pullRequest.draft]).toEqual(['verified', false]);
});

test('a waiting run opens its pull request when it is resumed', async () => {
  const turns = { executor: [{ say: { status: 'blocked', reason: 'Sure?' } }, MENDS] };
  const { project } = await projectOnForge(server, { turns });
  expect(await project.run('--pr')).toMatchObject({ code: 4, pullRequest: null });
  expect(await project.json('resume', '--note', 'Yes')).toMatchObject({
    status: 'verified',
    pullRequest: { number: 1 },
  });
});

test('the loop outlasts an outage, and keeps to maxOpen and to the limit on revisions', async () => {
  const config = { forge: { maxOpen: 1 }, limits: { revisions: 0 } };
  const { project, forge } = await projectOnForge(server, {
    files: GREEN,
    config,
    turns: { builder: [adds('one'), adds('two')] },
  });
  for (const title of ['one', 'two']) await project.hive('board', 'add', title);
  await server.injectFaults(Array(9).fill({ on: 'POST .*/pulls', status: 503, data: { message: 'Down' } }));
  expect((await project.hive('loop', '--pr')).code).toBe(1);
  await server.injectFaults([]);
  expect([(await project.hive('loop', '--pr')).code, await states(project)]).toEqual([4, ['active', 'open']]);

  await forge.review('writer', 1, 'Not like this.');
  await project.hive('loop', '--pr');
  expect([await states(project), project.calls('builder').length]).toEqual([['blocked', 'open'], 1]);
  await forge.closePull(1);
  await project.hive('loop', '--pr');
  expect([
    await states(project),
    (await forge.pulls()).filter(({ isOpen }) => isOpen).map(({ title }) => title),
  ]).toEqual([['blocked', 'active'], ['two']]);
});

test('a call that fails keeps no review from being heard and no other pull request from opening', async () => {
  const turns = { builder: [adds('one'), adds('two'), adds('three')] };
  const { project, forge } = await projectOnForge(server, { files: GREEN, turns });
  await project.hive('board', 'add', 'one');
  await project.hive('loop', '--pr');
  await project.hive('board', 'add', 'two');
  await forge.review('writer', 1, 'Add more.');
  await server.injectFaults(Array(20).fill({ on: 'GET .*/actions/runs', status: 400, data: { message: 'Broken' } }));
  const { code, stdout, stderr } = await project.hive('loop', '--pr');
  await server.injectFaults([]);
  expect([code, (await forge.pulls()).length, project.calls('builder').length]).toEqual([1, 2, 3]);
  expect(stdout + stderr).toMatch(/cannot read the checks of apps[\s\S]*actions\/runs failed with 400: Broken/);
});
