import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { Project } from '../../../support/project.ts';
import { APPROVES, adds, CRASHES, HANGS, MENDED, MENDS, PLANS, TASK } from '../../../support/samples.ts';

const followUp = (project, ...args) => project.json('continue', ...args);

test("a follow-up gets a failed run's findings and the user's commits on its branch, and settles its fix task", async () => {
  const turns = { executor: [adds('wrong'), MENDS] };
  const project = new Project({ turns, config: { limits: { revisions: 0 } } });
  const first = await project.run();
  project.git('switch', '-q', first.branch);
  project.write({ 'src/mine.js': '' });
  project.commit('By hand');
  const second = await followUp(project, 'Try again');
  expect(second).toMatchObject({ status: 'verified', base: project.base, continues: first.id });
  expect(project.calls('executor')[1].prompt).toMatch(
    /respect the upper bound[\s\S]*Try again[\s\S]*lowers high values/,
  );
  expect(project.git('diff', '--name-only', project.base, second.commit)).toBe(
    'src/clamp.js\nsrc/mine.js\nsrc/wrong.js',
  );
  expect(project.git('log', '-1', '--format=%s', second.commit)).toBe(TASK);
  expect((await project.hive('diff', '--last')).stdout.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/src/clamp.js']);
  expect((await project.json('show')).thread.map(({ request }) => request)).toEqual([TASK, 'Try again']);
  expect(await project.board()).toMatchObject([{ state: 'done' }]);
});

test('a follow-up that adds nothing is no success, a question keeps the work, and applied work is a new base', async () => {
  const executor = [MENDS, { say: 'Done.' }, { say: 'Because of the bound.' }, adds('one'), adds('two')];
  const project = new Project({ turns: { executor }, config: { limits: { revisions: 0 } } });
  const first = await project.run();
  expect((await followUp(project, 'Rename it')).failure.kind).toBe('no_change');
  expect(await followUp(project, first.id, 'Why Math.min?')).toMatchObject({
    status: 'answered',
    commit: first.commit,
  });
  const third = await followUp(project, 'Add one');
  expect(third.proof.redToGreen).toEqual(['lowers high values']);
  await project.hive('apply', third.id, '--no-commit');
  const applied = project.commit('Squashed');
  expect(await followUp(project, 'Add two')).toMatchObject({
    status: 'verified',
    base: applied,
    proof: { redToGreen: [] },
  });
});

test('after Ctrl-C the run says how to go on, and a follow-up has the files that were cut off', async () => {
  const project = new Project({ turns: { executor: [{ ...adds('half'), ...HANGS }, MENDS] } });
  const { child, ended } = await project.startUntil('executor', ['run', TASK]);
  await eventually(async () => expect((await project.hive('diff')).stdout).toContain('src/half.js'));
  expect(await project.hive('continue', 'Too early')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('hive tell'),
  });
  child.kill('SIGINT');
  expect((await ended).stdout).toContain('hive continue');
  expect((await project.hive('diff')).stdout).toContain('src/half.js');
  expect(project.filesAt((await followUp(project, 'go on')).commit)).toContain('src/half.js');
});

test("a follow-up to a cancelled run keeps the user's plan and notes, and the task as its subject", async () => {
  const project = new Project({ turns: { planner: [PLANS], executor: [HANGS, MENDS] } });
  const { id } = await project.run('--plan');
  writeFileSync(join(project.outside, 'plan.md'), '- MY-STEP');
  await project.hive('approve', id, '--plan', '../plan.md', '--note', 'MY-NOTE');
  const { ended } = await project.startUntil('executor', ['resume']);
  expect((await project.hive('pause', id)).stdout).toContain(`Next: hive resume ${id}   hive tell`);
  await ended;
  await project.hive('tell', id, 'UNREAD-NOTE');
  await project.hive('cancel', id);
  const { commit } = await followUp(project, 'go on');
  for (const role of ['executor', 'reviewer'])
    expect(project.calls(role).at(-1).prompt).toMatch(/MY-STEP.*MY-NOTE.*UNREAD-NOTE.*go on/s);
  expect(project.git('log', '-1', '--format=%s', commit)).toBe(TASK);
});

test('"try again" after a failed question is still that question', async () => {
  const turns = { executor: [CRASHES, { say: 'It ignores the upper bound.' }] };
  const project = new Project({ turns, config: { limits: { retries: 0, revisions: 0 } } });
  expect((await project.json('run', 'find bugs in clamp.js')).status).toBe('failed');
  expect(await followUp(project, 'try again')).toMatchObject({ status: 'answered', intent: 'review' });
});

test('attachments reach every role of a thread byte for byte, and no commit', async () => {
  const bytes = Buffer.from([0x89, 0x50, 0, 0xff, 0x0d, 0x0a]);
  const same = 'cmp ".hive-attachments/a b.png" "$OUTSIDE/a b.png"';
  const executor = [
    { ...MENDS, sh: `${same}; echo spoilt > ".hive-attachments/a b.png"` },
    { ...adds('one'), sh: same },
  ];
  const project = new Project({ tools: ['cmp'], turns: { executor, reviewer: [{ ...APPROVES, sh: same }] } });
  writeFileSync(join(project.outside, 'a b.png'), bytes);
  expect(await project.hive('run', TASK, '--attach', 'missing')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Cannot attach'),
  });
  await project.run('--attach', '../a b.png');
  const { commit } = await followUp(project, 'Add one');
  expect(project.git('diff', '--name-only', project.base, commit)).toBe('src/clamp.js\nsrc/one.js');
  expect(project.calls().map(({ prompt }) => prompt.includes('.hive-attachments/a b.png'))).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test("what the user changes in a waiting run's shell is tested and reviewed", async () => {
  const executor = [{ ...adds('half'), say: { status: 'blocked', reason: 'Which bound?' } }];
  const project = new Project({ turns: { executor }, env: { SHELL: 'sh' } });
  const { id } = await project.run();
  const inShell = async (input, ...run) => (await project.start(['shell', ...run, '--json'], { input }).ended).json;
  expect(await inShell('test -f src/half.js')).toMatchObject({ id, status: 'waiting' });
  expect(await inShell('echo "// Not yet." >> src/clamp.js')).toMatchObject({
    continues: id,
    failure: { kind: 'check_failed' },
  });
  const mended = await inShell(`echo '${MENDED.trim()}' > src/clamp.js`);
  expect([mended.status, project.filesAt(mended.commit)]).toEqual([
    'verified',
    expect.arrayContaining(['src/half.js']),
  ]);
  expect(project.calls().map(({ role }) => role)).toEqual(['executor', 'reviewer', 'reviewer']);
  expect((await project.json('show', id)).status).toBe('cancelled');
});

test("a follow-up mends a failed check, and is applied on top of the user's own commit", async () => {
  const project = new Project();
  project.git('switch', '-qc', 'mine');
  project.write({ 'src/clamp.js': 'exports.clamp = () => 0;\n' });
  const mine = project.commit('My try');
  expect((await project.json('check')).failure.kind).toBe('check_failed');
  const { id, base } = await followUp(project, 'mend this');
  expect([base, project.calls('executor')[0].prompt]).toEqual([
    project.base,
    expect.stringContaining('lowers high values'),
  ]);
  expect((await project.json('apply', id)).applied).toBe(true);
  expect([project.git('log', '-1', '--format=%P'), project.read('src/clamp.js')]).toEqual([mine, MENDED]);
});
