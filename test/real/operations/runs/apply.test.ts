import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { APPROVES, BROKEN, GREEN, MENDED, RED, sendsBack, TESTS, writes } from '../../../support/samples.ts';

const FILE = 'test/clamp.test.js';
const approving = { say: { ...APPROVES.say, approvedTestChanges: [FILE] } };

test('a test that one task weakened does not let the next break the code, until the user approves', async () => {
  const weakened = TESTS.replace('clamp(-5, 0, 10), 0', 'clamp(-5, 0, 10), 1').replace('clamp(50, 0, 10), 10', '1, 1');
  const turns = {
    'builder:one': [writes({ [FILE]: weakened, 'src/clamp.js': MENDED.replace('n, low), high', 'n, low + 1), high') })],
    'builder:two': [writes({ 'src/clamp.js': BROKEN.replace('n, low);', 'n, low + 1);') })],
    critic: [approving],
  };
  const project = new Project({ files: GREEN, turns });
  await project.start(['board', 'import', '-'], { input: '- [ ] one\n- [ ] two' }).ended;
  const { landed } = await project.json('loop');
  expect(await project.json('apply', 'hive/integration')).toMatchObject({
    applied: false,
    failure: { kind: 'tampering', details: expect.stringContaining('lowers high values') },
    needsApproval: [FILE],
  });
  expect(project.git('rev-parse', 'HEAD')).toBe(project.base);
  expect((await project.json('show', 'hive/integration')).commits.map(({ run }) => run)).toEqual(
    landed.map(({ run }) => run),
  );
  expect((await project.hive('diff', 'hive/integration')).stdout).toContain('low + 1');
  expect((await project.hive('-C', 'test', 'apply', 'hive/integration', '--approve', 'clamp.test.js')).code).toBe(0);
});

test("a reviewer's approval still counts after the branch has moved, with a rebase too", async () => {
  const executor = [writes({ [FILE]: TESTS.replace('10), 10', '10), 50'), 'src/clamp.js': BROKEN })];
  const project = new Project({ files: GREEN, turns: { executor, reviewer: [approving] } });
  const { id, commit } = await project.run();
  project.write({ NEWS: '' });
  const moved = project.commit('News');
  expect(await project.json('apply', id, '--rebase')).toMatchObject({ applied: true, how: 'checked rebase' });
  const describe = (one) => project.git('log', '-1', '--format=%an %aI %B', one);
  expect([project.git('log', '-1', '--format=%P'), describe('HEAD')]).toEqual([moved, describe(commit)]);
  expect((await project.hive('verify', 'HEAD')).code).toBe(0);
});

test('--no-commit stages the change, and leaves the branch and other edits alone', async () => {
  const project = new Project({ files: { ...RED, NOTES: 'a' } });
  const { id } = await project.run();
  project.write({ NOTES: 'b' });
  expect(await project.json('apply', id, '--no-commit')).toMatchObject({
    applied: true,
    staged: true,
    tip: project.base,
  });
  expect([project.git('status', '--porcelain'), project.read('src/clamp.js')]).toEqual([
    ' M NOTES\nM  src/clamp.js',
    MENDED,
  ]);
});

test('a run from uncommitted work replaces that work, and never what the user changed since', async () => {
  const executor = [{ ...writes({ 'src/clamp.js': MENDED, 'built.log': 'new' }), sh: 'rm scratch' }];
  const project = new Project({ turns: { executor } });
  project.write({ 'src/clamp.js': '// Begun.', scratch: '', kept: '' });
  const { id } = await project.run('--dirty');
  const refusal = async () =>
    (await project.json('apply', id, '--discard', 'src/clamp.js', '--discard', 'scratch')).failure?.message;

  project.write({ 'src/clamp.js': '// Typed since.' });
  expect([await refusal(), project.read('src/clamp.js')]).toEqual([
    expect.stringContaining('src/clamp.js'),
    '// Typed since.',
  ]);
  project.git('add', 'src/clamp.js');
  project.write({ 'src/clamp.js': '// Begun.' });
  expect(await refusal()).toContain('src/clamp.js');
  project.git('reset', '-q');
  project.write({ '.git/info/exclude': '*.log', 'built.log': 'mine' });
  expect([await refusal(), project.read('built.log')]).toEqual([expect.stringContaining('built.log'), 'mine']);

  project.git('clean', '-qfX');
  project.write({ later: '' });
  expect([await refusal(), project.git('status', '--porcelain')]).toEqual([undefined, '?? later']);
  expect([project.read('src/clamp.js'), existsSync(join(project.root, 'scratch'))]).toEqual([MENDED, false]);
});

test('each of two runs with one tree has its own receipt, which names an outvoted reviewer', async () => {
  const config = { roles: { reviewer: ['ann', 'cy', 'di'] } };
  const project = new Project({ config, turns: { di: [sendsBack('THE-DOUBT')] } });
  const [first, second] = [await project.run(), await project.run('-w', 'fanOutReview')];
  const shown = async ({ id }) => (await project.hive('show', id, '--markdown')).stdout;
  expect(await shown(first)).not.toContain('THE-DOUBT');
  expect(await shown(second)).toMatch(/di, outvoted: THE-DOUBT/);
});
