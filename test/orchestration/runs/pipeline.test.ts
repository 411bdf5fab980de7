import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { APPROVES, BROKEN, MENDED, MENDS, sendsBack, TASK, writes } from '../../support/samples.ts';

test('a planned run ends in one reviewed commit, and leaves the checkout alone', async () => {
  const project = new Project();
  project.write({ 'notes.txt': 'mine' });
  const { code, json: run, stderr } = await project.hive(TASK, '--planner', 'di', '--json');

  expect([code, run.status, run.workflow]).toEqual([0, 'verified', 'planExecuteReview']);
  expect(run.steps.map(({ phase, agent }) => `${phase} ${agent}`)).toEqual([
    'planner di',
    'executor bob',
    'tester null',
    'reviewer cy',
  ]);
  expect(run.proof).toMatchObject({ redToGreen: [expect.stringContaining('lowers high values')], testChanges: [] });
  expect(project.git('log', '--format=%P %s', '-1', run.branch)).toBe(`${project.base} ${TASK}`);
  expect(project.calls('executor')[0].prompt).toContain('Wrap it in Math.min');
  for (const part of ['Wrap it in Math.min', `+${MENDED}`, '2 passed'])
    expect(project.calls('reviewer')[0].prompt).toContain(part);
  expect(stderr).toMatch(/uncommitted changes are left out/);
  expect(stderr).toMatch(/Already failing on the base: .*lowers high values.*must pass in the end/);
  expect([project.git('status', '--porcelain'), project.read('src/clamp.js')]).toEqual(['?? notes.txt', BROKEN]);

  expect((await project.hive('diff', run.id.slice(0, 4))).stdout).toContain(`+${MENDED}`);
  expect((await project.hive('logs', '--phase', 'reviewer')).stdout).toMatch(/== reviewer cy[\s\S]*"score":90/);
  expect((await project.start(['runs', '-C', 'my repo/src'], { cwd: project.outside }).ended).stdout).toContain(run.id);
});

test('each rejection goes back with its evidence, and the reviewer sees its earlier findings', async () => {
  const executor = [
    { say: 'Done.' },
    writes({ 'src/clamp.js': BROKEN.replace('Math.max', '+Math.max') }),
    MENDS,
    writes({ 'README.md': 'Clamps.' }),
  ];
  const project = new Project({ turns: { executor, reviewer: [sendsBack('Document it.'), APPROVES] } });
  const run = await project.run();
  expect([run.status, project.filesAt(run.commit).includes('README.md')]).toEqual(['verified', true]);
  const evidence = [/No file was changed/, /lowers high values/, /Document it/];
  expect(
    project
      .calls('executor')
      .slice(1)
      .map(({ prompt }) => prompt),
  ).toEqual(evidence.map((part) => expect.stringMatching(part)));
  expect(project.calls('reviewer')[1].prompt).toMatch(/earlier_findings[\s\S]*Document it/);
  expect(await project.json('diagnostics')).toEqual([]);
});
