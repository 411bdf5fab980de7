import { expect, test } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { Project } from '../../../support/project.ts';
import { adds, CRASHES, HANGS, MENDS, TASK } from '../../../support/samples.ts';

test('a rejected plan is made again, and a note with the approval reaches the executor', async () => {
  const project = new Project();
  const { stdout } = await project.hive('run', TASK, '--plan');
  expect(stdout).toContain('1. Wrap it in Math.min');
  const [{ id }] = await project.json('runs');
  expect(await project.hive('reject', id, '--note', 'TOO-VAGUE', '--resume', '--json')).toMatchObject({ code: 4 });
  expect(project.calls('planner')[1].prompt).toContain('TOO-VAGUE');
  expect((await project.json('approve', id, '--note', 'KEEP-IT-SHORT', '--resume')).status).toBe('verified');
  expect(project.calls('executor').map(({ prompt }) => prompt.includes('KEEP-IT-SHORT'))).toEqual([true]);
  expect(project.calls('executor')[0].prompt).not.toContain('why_it_was_sent_back');
});

test('a note between the last approval and the resume still reaches the executor', async () => {
  const config = { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] } };
  const project = new Project({ config, turns: { executor: [MENDS, adds('late')] } });
  const { id } = await project.run('-w', 'own');
  expect((await project.hive('approve', id, '--plan', 'hive.yaml')).stderr).toContain('approval of a plan');
  await project.hive('approve', id);
  await project.hive('tell', id, 'Add late');
  expect((await project.json('resume')).waitsFor).toBe('approval');
  expect(project.filesAt((await project.json('approve', id, '--resume')).commit)).toContain('src/late.js');
  expect(await project.hive('tell', id, 'More')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('hive continue'),
  });
});

test('tell --now and pause break into a step, keep its files and spend no revision', async () => {
  const executor = [{ ...adds('one'), ...HANGS }, { ...adds('two'), ...HANGS }, MENDS];
  const project = new Project({ turns: { executor }, config: { limits: { revisions: 0, retries: 0 } } });
  const { ended } = await project.startUntil('executor');
  const [{ run }] = project.calls();
  const written = (name) => eventually(async () => expect((await project.hive('diff', run)).stdout).toContain(name));
  await written('one.js');
  await project.hive('tell', run, 'THE-NOTE', '--now');
  await written('two.js');
  expect([(await project.json('pause', run)).status, (await ended).code]).toEqual(['waiting', 4]);
  const { commit } = await project.json('resume');
  expect(project.filesAt(commit)).toEqual(expect.arrayContaining(['src/one.js', 'src/two.js']));
  expect([project.calls()[1].prompt.includes('THE-NOTE'), await project.json('diagnostics')]).toEqual([true, []]);
});

test('--wait sleeps until a limit is over, and goes on', async () => {
  const limited = { diagnostic: { kind: 'rate_limit', error: 'later', retryAfter: 0.01 } };
  const project = new Project({ turns: { executor: [limited, limited, limited, limited, MENDS] } });
  expect(await project.hive('run', TASK, '--wait')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Sleeping until'),
  });
});

test('a question waits for no setup, and an answer whose review broke is shown as unreviewed', async () => {
  const turns = { executor: [{ say: 'It does.' }], reviewer: [CRASHES] };
  const project = new Project({ turns, config: { setup: 'exit 1' } });
  expect(await project.json('run', 'clamp, bounds', '--intent', 'research')).toMatchObject({
    failure: { phase: 'reviewer', kind: 'crash' },
    answer: 'It does.',
    notChecked: ['The answer is unreviewed.'],
    fixTask: null,
  });
});

test("a review of the user's own changes gets their diff, and needs some", async () => {
  const project = new Project({ turns: { executor: [{ say: 'Fine.', sh: 'test -f src/new.js' }] } });
  expect(await project.hive('Review my uncommitted changes')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing to review'),
  });
  project.git('switch', '-qc', 'work');
  project.write({ 'src/old.js': 'COMMITTED' });
  project.commit('Work');
  project.write({ 'src/new.js': 'UNSAVED' });
  for (const task of ['Review my uncommitted changes', 'Review this branch'])
    expect((await project.hive(task)).code).toBe(0);
  const seen = project.calls('executor').map(({ prompt }) => prompt.match(/\+(COMMITTED|UNSAVED)/g));
  expect(seen).toEqual([['+UNSAVED'], ['+UNSAVED', '+COMMITTED']]);
});

test('--from starts from another commit, with the typed task and the file together', async () => {
  const project = new Project();
  project.write({ 'task.md': 'THE-DETAILS' });
  project.commit('Later');
  expect(await project.run('--from', 'HEAD~1', '--file', 'task.md')).toMatchObject({
    status: 'verified',
    base: project.base,
  });
  expect(project.calls()[0].prompt).toContain(`${TASK}\n\nTHE-DETAILS`);
});
