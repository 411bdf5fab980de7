import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { APPROVES, CRASHES, clampTest, examines, finds, HIGH, MENDS, runs, SPECIAL } from '../../support/samples.ts';

const WRONG = clampTest('wraps around', 'assert.equal(clamp(11, 0, 10), 0)', 'test/wrong.test.js');
const LOW = clampTest('raises -1', 'assert.equal(clamp(-1, 0, 10), 0)', 'test/low.test.js');
const approving = (...approvedTestChanges) => ({ say: { ...APPROVES.say, approvedTestChanges } });
const stepsOf = ({ steps }) => steps.map(({ phase, outcome }) => `${phase} ${outcome}`);

test('a reproduced finding outranks a majority, and two tests of one name both join the change', async () => {
  const other = clampTest('lowers 99', 'assert.equal(clamp(99, 0, 10), 10)');
  const turns = {
    executor: [SPECIAL, MENDS],
    ann: [finds('pass', HIGH), APPROVES],
    di: [finds('pass', other), APPROVES],
  };
  const agents = Object.fromEntries(
    ['x', 'y'].map((name) => [
      name,
      { type: 'command', command: ['sh', '-c', `cat >/dev/null; echo '${JSON.stringify(APPROVES.say)}'`] },
    ]),
  );
  const project = new Project({ config: { agents, roles: { reviewer: ['ann', 'di', 'cy', 'x', 'y'] } }, turns });
  const run = await project.run('--workflow', 'fanOutReview');
  expect(run.status).toBe('verified');
  expect(project.calls('executor')[1].prompt).toMatch(
    /"lowers 11" fails[\s\S]*"lowers 99" fails[\s\S]*high_2\.test\.js/,
  );
  expect(project.git('show', `${run.commit}:test/high_2.test.js`)).toBe(other.content.trim());
  expect((await project.json('show', run.id)).receipt.heldTests).toContainEqual({ file: HIGH.path, by: 'reviewer' });
});

test.for([
  ['deletes', 'rm test/high.test.js'],
  ['weakens', 'sed -i s/11,/50,/ test/high.test.js'],
  [
    'disables',
    `echo "if (/high/.test(require.main.filename)) require('node:test').test = () => {};" > src/off.js; sed -i "1i require('./off.js');" src/clamp.js`,
  ],
])('an executor that %s a held test needs approval, and gets the test back', async ([, sh]) => {
  const held = { ...HIGH, content: `require('../src/clamp.js');\n${HIGH.content}` };
  const turns = { executor: [SPECIAL, runs(sh), MENDS], reviewer: [finds('revise', held), APPROVES] };
  const project = new Project({ turns });
  const run = await project.run();
  expect(run.steps[5]).toMatchObject({
    phase: 'reviewer',
    message: expect.stringContaining(`need approval: ${HIGH.path}`),
  });
  expect(run).toMatchObject({ status: 'verified', proof: { testChanges: [] } });
  expect(project.git('show', `${run.commit}:${HIGH.path}`)).toBe(held.content.trim());
});

test('a commit hook may format a held test', async () => {
  const project = new Project({ turns: { executor: [SPECIAL, MENDS], reviewer: [finds('revise', HIGH), APPROVES] } });
  const hook = `#!/bin/sh\ntest -f ${HIGH.path} || exit 0\necho // >> ${HIGH.path}; git add ${HIGH.path}\n`;
  writeFileSync(join(project.root, '.git/hooks/pre-commit'), hook, { mode: 0o755 });
  expect(await project.run()).toMatchObject({ status: 'verified', proof: { testChanges: [] } });
  expect(project.calls('executor')).toHaveLength(2);
});

test('findings that are not reproduced go back to the reviewer once, with the reason for each', async () => {
  const paths = [
    '../outside.test.js',
    '/outside.test.js',
    '.git/hooks/x.test.js',
    'TEST/Clamp.test.js',
    'src/clamp.js/x.test.js',
    '.env',
    'test/conftest.py',
    'src/extra.js',
  ];
  const broken = { path: 'test/broken.test.js', content: "require('./missing.js');\n" };
  const findings = finds('revise', LOW, broken, ...paths.map((path) => ({ path, content: WRONG.content })));
  const project = new Project({ turns: { reviewer: [findings, finds('revise', LOW), APPROVES] } });
  const run = await project.run();
  expect(stepsOf(run).slice(2)).toEqual([
    'reviewer rejected',
    'reviewer rejected',
    'executor passed',
    'reviewer passed',
  ]);
  const reasons = project.calls('reviewer')[1].prompt.match(/^Not reproduced.*/gm);
  const expected = [
    'passes',
    'does not load',
    'stay inside',
    'stay inside',
    'setting',
    'taken',
    'taken',
    'ignores',
    'setting',
    'no check was seen',
  ];
  expect(reasons).toEqual(expected.map((words) => expect.stringContaining(words)));
  expect(project.git('diff', '--name-only', run.base, run.commit)).toBe('src/clamp.js');
  expect(existsSync(join(project.calls('reviewer')[0].cwd, '../outside.test.js'))).toBe(false);
});

test('beside a finding without a test, the executor does not get the refuted one', async () => {
  const findings = [{ message: 'Refuted claim.', test: LOW }, { message: 'Name it better.' }];
  const project = new Project({ turns: { reviewer: [{ say: { verdict: 'revise', score: 30, findings } }, APPROVES] } });
  await project.run();
  expect(project.calls('executor')[1].prompt).toContain('Name it better.');
  expect(project.calls('executor')[1].prompt).not.toContain('Refuted claim.');
});

test('a check fails on a reproduced finding, and its follow-up gets the test', async () => {
  const project = new Project({ turns: { reviewer: [finds('pass', HIGH), APPROVES] } });
  project.write(SPECIAL.write);
  const { code, json } = await project.hive('check', '--review', '--json');
  expect([code, json.failure.kind, json.findings[0].test]).toEqual([1, 'rejected', HIGH]);
  expect(project.git('status', '--porcelain')).toBe(' M src/clamp.js');
  const next = await project.json('continue', 'mend this');
  expect([next.status, project.filesAt(next.commit)]).toEqual(['verified', expect.arrayContaining([HIGH.path])]);
});

test("the executor disputes an examiner's test, the reviewer decides by name, and passing tests stay unseen", async () => {
  const dispute = { sh: `rm ${WRONG.path}`, say: 'The task says nothing of wrapping.' };
  const turns = { examiner: [examines(WRONG, LOW)], executor: [MENDS, dispute], reviewer: [approving(WRONG.path)] };
  const project = new Project({ turns });
  const run = await project.run('--workflow', 'examined');
  expect(run).toMatchObject({ status: 'verified', proof: { testChanges: [WRONG.path], unseenTests: ['raises -1'] } });
  expect(project.calls('reviewer')[0].prompt).toMatch(/nothing of wrapping[\s\S]*was deleted[\s\S]*wraps around/);
  expect(project.calls('executor')[1].prompt).not.toMatch(/low\.test|raises -1/);
  expect((await project.hive('verify', run.commit)).code).toBe(0);
});

test("an examiner's unusable path is a bad reply, and a test that does not load is named", async () => {
  const broken = { path: 'test/broken.test.js', content: "require('./missing.js');\n" };
  const turns = { examiner: [examines({ ...LOW, path: 'test/clamp.test.js' }), examines(broken)] };
  const project = new Project({ turns });
  const run = await project.run('--workflow', 'examined');
  expect(project.calls('examiner')[1].prompt).toContain('its path is taken');
  expect(run).toMatchObject({
    status: 'verified',
    notChecked: [expect.stringMatching(/examiner's test\/broken.*missing\.js/)],
  });
});

test("an examiner that breaks fails the run, and the executor's work is kept", async () => {
  const project = new Project({
    config: { limits: { retries: 0 } },
    turns: { examiner: [CRASHES], executor: [MENDS] },
  });
  const run = await project.run('--workflow', 'examined');
  expect(run.failure).toMatchObject({ phase: 'examiner', kind: 'crash' });
  expect(project.git('diff', '--name-only', run.base, run.commit)).toBe('src/clamp.js');
});
