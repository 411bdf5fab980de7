import { expect, test } from 'vitest';
import { runTask } from '../../../dist/index.js';
import { Project } from '../../support/project.ts';
import { APPROVES, GREEN, GUARDED, SWAPPED, TASK, TESTS, writes } from '../../support/samples.ts';
import { serve } from '../../support/served.ts';

const ACCEPTS = { say: { ...APPROVES.say, approvedGaps: ['./src/clamp.js'], summary: 'Nothing tries the guard.' } };

test('a gap goes back once, and one that stays counts only if the reviewer names its file', async () => {
  const turns = { executor: [GUARDED, writes({ 'a.md': '' }), writes({ 'b.md': '' })], reviewer: [APPROVES, ACCEPTS] };
  const project = new Project({ turns });
  const run = await project.run('--strict');
  const refusals = run.steps.filter(({ outcome }) => outcome === 'rejected').map(({ phase }) => phase);
  expect([run.status, refusals]).toEqual(['verified', ['tester', 'reviewer']]);
  expect(project.calls('executor')[1].prompt).toContain('src/clamp.js:3');
  const { stdout } = await project.hive('show', '--markdown');
  expect(stdout).toMatch(/Gaps in the tests.*src\/clamp.js:3/s);
  expect((await project.json('show')).receipt).toMatchObject({ approvedGaps: ['src/clamp.js'] });
});

test('with no revision left the reviewer decides at once, and a follow-up stays strict', async () => {
  const project = new Project({
    config: { limits: { revisions: 0 } },
    turns: { executor: [GUARDED, writes({ 'a.md': '' })] },
  });
  expect((await project.run('--strict')).failure).toMatchObject({ phase: 'reviewer', kind: 'unproven' });
  expect((await project.json('continue', 'add a page')).failure.kind).toBe('unproven');
});

test('the library and the API take strict too', async () => {
  const turns = { executor: [GUARDED] };
  const project = new Project({ config: { limits: { revisions: 0 } }, turns });
  const { client, end } = await serve(project);
  const served = await end(await client.startRun({ task: TASK, strict: true }));
  const called = await runTask({ cwd: project.root, task: TASK, strict: true });
  expect([served.failure.kind, called.failure.kind]).toEqual(['unproven', 'unproven']);
});

test("the loop follows hive.yaml's strict", async () => {
  const builder = [GUARDED, writes({ [SWAPPED.path]: SWAPPED.content })];
  const project = new Project({ config: { strict: true }, turns: { builder } });
  await project.hive('board', 'add', 'Mend clamp');
  expect((await project.hive('loop')).code).toBe(0);
  expect(project.filesAt('hive/integration')).toContain(SWAPPED.path);
});

test('a strict check needs --approve for a gap, which does not approve a test where nobody may', async () => {
  const project = new Project({ files: GREEN, config: { strict: true, testChanges: 'nobody' } });
  project.write(GUARDED.write);
  expect(await project.hive('check')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/unproven.*hive check --approve src\/clamp.js/s),
  });
  expect((await project.hive('check', '--approve', 'src/clamp.js')).code).toBe(0);
  project.write({ 'test/clamp.test.js': TESTS.replace("test('lowers", "test.skip('lowers") });
  const approvals = ['--approve', 'src/clamp.js', '--approve', 'test/clamp.test.js'];
  expect((await project.json('check', ...approvals)).failure.kind).toBe('tampering');
});

test('without strict, the last lines say all that the tests leave open', async () => {
  const project = new Project({ files: GREEN, config: { strict: true } });
  const edited = `${TESTS.replace('clamp(50,', 'clamp(60,')}test.skip('later', () => {});\n`;
  project.write({ ...GUARDED.write, 'test/clamp.test.js': edited });
  const { code, stdout } = await project.hive('check', '--no-strict');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /No test fails without.*test\/clamp.test.js: An old test was edited.*src\/clamp.js:3.*"later" is skipped/s,
  );
});
