import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitLab } from '../../../orchestration/forges/loopback/gitlab.ts';
import { projectOnForge } from '../../../orchestration/forges/project-on-forge.ts';
import { adds, MENDED, MENDS, TASK } from '../../../support/samples.ts';

let server = null;
beforeAll(async () => {
  server = await startGitLab();
});
afterAll(() => server?.stop());

test.each(['--pr', 'hive pr'])('a follow-up updates the pull request that %s opened', async (how) => {
  const { project, forge, tip } = await projectOnForge(server, { turns: { executor: [MENDS, adds('more')] } });
  const first = await (how === '--pr' ? project.run('--pr') : project.run().then(() => project.json('pr')));
  const second = await project.json('continue', 'Add more');
  expect(second).toMatchObject({ status: 'verified', pullRequest: first.pullRequest });
  const pulls = await forge.pulls();
  expect(pulls).toMatchObject([{ title: TASK, body: expect.stringContaining('Add more') }]);
  expect(tip(pulls[0].source_branch)).toBe(second.commit);
});

test('a follow-up to a pull request that is merged but not pulled is refused before any agent is called', async () => {
  const { project, forge } = await projectOnForge(server);
  const { pullRequest } = await project.run('--pr');
  await forge.merge(pullRequest.number);
  expect(await project.hive('continue', 'Add more')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is merged'),
  });
  expect(project.calls('executor')).toHaveLength(1);
});

test("a follow-up that lacks a person's commit is not pushed, and goes on top once the user has merged it", async () => {
  const { project, forge, tip, pushAsPerson } = await projectOnForge(server, {
    turns: { executor: [MENDS, adds('more'), adds('last')] },
  });
  await project.run('--pr');
  const [{ source_branch: branch }] = await forge.pulls();
  const persons = pushAsPerson(branch, { 'NOTES.md': 'By a person.\n' });
  const refused = await project.json('continue', 'Add more');
  expect([refused.error, tip(branch)]).toEqual([expect.stringContaining(`hive continue ${refused.id}`), persons]);

  project.git('switch', '-q', refused.branch);
  project.git('merge', '-q', '--no-edit', persons);
  project.git('switch', '-q', 'main');
  expect((await project.json('continue', 'Add the last')).pullRequest).toMatchObject({ number: 1 });
  expect(project.git('rev-parse', `${tip(branch)}^`)).toBe(persons);
  expect(project.filesAt(tip(branch))).toEqual(expect.arrayContaining(['NOTES.md', 'src/more.js', 'src/last.js']));
});

test("a checked commit goes up on the user's branch as unreviewed, and a follow-up goes on top of it", async () => {
  const { project, forge, tip } = await projectOnForge(server, { turns: { executor: [adds('more')] } });
  project.git('switch', '-q', '-c', 'mend');
  project.write({ 'src/clamp.js': MENDED });
  const commit = project.commit('Mend the bound');
  expect((await project.json('check')).status).toBe('checked');
  expect(await project.hive('pr')).toMatchObject({ code: 0, stdout: expect.stringContaining('merge_requests/1') });
  const body = expect.stringMatching(/^\*\*Nobody reviewed this change[\s\S]*lowers high values/);
  expect(await forge.pulls()).toMatchObject([{ title: 'Mend the bound', target_branch: 'main', draft: false, body }]);
  expect(tip('mend')).toBe(commit);

  // On the branch itself the work would count as applied, and the follow-up as a new change.
  project.git('switch', '-q', 'main');
  await project.hive('continue', 'Add more');
  expect((await project.json('pr')).pullRequest.number).toBe(1);
  expect(project.git('rev-parse', `${tip('mend')}^`)).toBe(commit);
  expect((await forge.pulls())[0].body).not.toContain('Nobody reviewed');
});

test("checked work that is uncommitted gets a branch of Hive's, and the base branch stays as it is", async () => {
  const { project, forge, tip } = await projectOnForge(server);
  project.write({ 'src/clamp.js': MENDED });
  await project.hive('check', '--task', TASK);
  expect((await project.hive('pr')).code).toBe(0);
  expect(await forge.pulls()).toMatchObject([{ title: TASK, source_branch: expect.stringMatching(/^hive\/task-/) }]);
  expect(tip('main')).toBe(project.base);
});
