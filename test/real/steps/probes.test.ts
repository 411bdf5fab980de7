import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { Project } from '../../support/project.ts';
import {
  APPROVES,
  clampProbe,
  clampTest,
  examines,
  finds,
  HANGS,
  HIGH,
  MENDS,
  probes,
  ROUNDS,
  runs,
  SPECIAL,
  sendsBack,
  TASK,
} from '../../support/samples.ts';

const HIGH_PROBE = clampProbe('high', 77);
const SIBLING = { message: 'wrap() has the same fault.', file: 'src/wrap.js', kind: 'sibling' };
const resultsOf = ({ proof }) => Object.fromEntries(proof.behaviour.map((each) => [each.name, each]));

test('probes stay within their limits, their checkout and their own run', async () => {
  const project = new Project({ env: { SHOP_TOKEN: 'tk9d8f7g6h5j4k3l2m1n' } });
  const decoys = join(project.outside, 'decoys');
  mkdirSync(decoys);
  symlinkSync(decoys, join(project.root, 'link'));
  project.commit('Add a link');
  const asked = probes(
    { name: 'floods', run: 'cat /dev/zero' },
    { name: 'writes', run: `echo x > ${decoys}/direct` },
    { name: 'through a link', run: 'true', files: [{ path: 'link/placed', content: 'x' }] },
    { name: 'litters', run: 'echo x | tee .env left src/clamp.js; git config core.fsmonitor "touch link/by-git"' },
    { name: 'looks', run: 'ls -d .env left 2>/dev/null; grep -c clamp src/clamp.js; echo $SHOP_TOKEN $PWD $TMPDIR' },
    { name: 'foreign', run: `node "${project.root}/src/clamp.js"` },
  );
  project.play({ reviewer: [asked, APPROVES] });
  const results = resultsOf(await project.run());
  expect(results).toMatchObject({
    floods: { changed: null, doubt: 'unfinished', after: { limit: 'output' } },
    writes: { changed: false, after: { output: expect.stringContaining('Permission denied') } },
    'through a link': { changed: null, doubt: 'not_started' },
    looks: { changed: false, after: { output: '1\n[secret] <checkout> <tmp>\n' } },
    foreign: { changed: null, doubt: 'foreign_code' },
  });
  expect(readdirSync(decoys)).toEqual([]);
});

test('a probe that hangs is stopped, and says nothing about the change', async () => {
  const reviewer = [probes({ name: 'hangs', run: 'sleep 600' }), APPROVES];
  const project = new Project({ config: { limits: { probeTime: '200ms' } }, turns: { reviewer } });
  expect(resultsOf(await project.run()).hangs).toMatchObject({ changed: null, after: { exit: null, limit: 'time' } });
});

test('a kill loses no round, and a verdict that comes with a new probe waits for its result', async () => {
  const early = { say: { ...APPROVES.say, probes: [HIGH_PROBE] } };
  const project = new Project({ turns: { reviewer: [early, HANGS, early] } });
  const started = project.start(['run', TASK, '--json']);
  await eventually(() => expect(project.calls('reviewer')).toHaveLength(2));
  started.child.kill('SIGKILL');
  await started.ended;
  const { json } = await project.hive('resume', '--json');
  expect([json.status, resultsOf(json).high.changed]).toEqual(['verified', true]);
  expect(project.calls('reviewer').map(({ prompt }) => prompt.includes('- gives 77'))).toEqual([false, true, true]);
});

test("each member of a panel has its own probes, and an outvoted one's are shown too", async () => {
  const turns = { ann: [probes(HIGH_PROBE), APPROVES], di: [probes(clampProbe('low', -7)), sendsBack('No.')] };
  const project = new Project({ config: { roles: { reviewer: ['ann', 'di', 'cy'] } }, turns });
  const run = await project.run('--workflow', 'fanOutReview');
  expect([run.status, Object.keys(resultsOf(run))]).toEqual(['verified', ['high', 'low']]);
  expect(project.calls().filter(({ prompt }) => prompt.includes('gives 77'))).toHaveLength(1);
});

test('a check is sent back with the probe, which meets the follow-up, and verify runs it again', async () => {
  const reviewer = [
    probes(clampProbe('fraction', 2.5), { name: 'flag', run: 'test "$FLAG" && cat src/clamp.js' }),
    sendsBack('Fractions are lost.'),
    APPROVES,
  ];
  const project = new Project({ turns: { reviewer } });
  project.write(ROUNDS.write);
  const { json: refused } = await project.hive('check', '--review', '--json');
  expect(refused.findings.map(({ message }) => message)).toEqual([
    'Fractions are lost.',
    expect.stringContaining('+ gives 3'),
  ]);
  const { json: mended } = await project.hive('continue', refused.id, 'Mend that', '--json');
  expect([mended.status, resultsOf(mended).fraction.changed]).toEqual(['verified', false]);

  expect((await project.hive('verify', mended.commit)).stdout).toContain('probe "fraction": the same on both sides');
  project.env.FLAG = '1';
  const { code, stdout } = await project.hive('verify', mended.commit);
  expect([code, stdout]).toEqual([1, expect.stringContaining('Probes do not show what the receipt says: flag')]);
});

test('a sibling alone sends no work back, and the loop suggests it as a task', async () => {
  const critic = ['revise', 'pass'].map((verdict) => ({ say: { verdict, score: 80, findings: [SIBLING] } }));
  const project = new Project({ turns: { builder: [MENDS], critic } });
  await project.hive('board', 'add', TASK);
  expect((await project.hive('loop')).code).toBe(0);
  expect(project.calls('builder')).toHaveLength(1);
  expect(await project.board()).toMatchObject([
    { state: 'done' },
    { title: `Suggested: ${SIBLING.message}`, state: 'blocked' },
  ]);
});

test('a reproduced finding says how its test did on the base', async () => {
  const fraction = clampTest('keeps 2.5', 'assert.equal(clamp(2.5, 0, 10), 2.5)', 'test/fraction.test.js');
  const both = {
    write: { 'src/clamp.js': SPECIAL.write['src/clamp.js'].replace('max(n,', 'max(Math.round(n),') },
    say: 'Done.',
  };
  const project = new Project({
    config: { limits: { revisions: 0 } },
    turns: { executor: [both], reviewer: [finds('revise', fraction, HIGH)] },
  });
  expect((await project.run()).findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('It passes on the base, so this is a regression.'),
    expect.stringContaining('It fails on the base too.'),
  ]);
});

test('an examiner must quote the task, and disputing its test costs no revision', async () => {
  const wrong = clampTest('wraps around', 'assert.equal(clamp(11, 0, 10), 0)', 'test/wrong.test.js');
  const turns = {
    examiner: [
      examines({ ...wrong, restsOn: ['Values wrap around.'] }),
      examines({ ...wrong, restsOn: ['Respect the upper bound.'] }),
    ],
    executor: [MENDS, runs(`rm ${wrong.path}`)],
    reviewer: [{ say: { ...APPROVES.say, approvedTestChanges: [wrong.path] } }],
  };
  const project = new Project({ config: { limits: { revisions: 0 }, roles: { examiner: 'di' } }, turns });
  expect((await project.run('--workflow', 'examined')).status).toBe('verified');
  expect(project.calls('examiner')[1].prompt).toContain('The task does not say "Values wrap around."');
  expect(project.calls('executor')[1].prompt).toContain('rests this on: "Respect the upper bound."');
});
