import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { BROKEN, GREEN, MENDED, TESTS } from '../../../support/samples.ts';

const QUICK = { config: { checks: { test: 'test ! -e bad' } } };
const refused = (pattern) => ({ code: 2, stderr: expect.stringMatching(pattern) });

function commitOn(project, branch, files) {
  project.git('switch', '-q', ...(project.git('branch', '--list', branch) ? [] : ['-c']), branch);
  project.write(files);
  return project.commit(`Work on ${branch}`);
}

test('a shallow clone of one branch is refused, and the command in the message mends it', async () => {
  const project = new Project(QUICK);
  commitOn(project, 'work', { a: '' });
  project.git('switch', '-q', 'main');
  project.git('clone', '-q', '--depth', '1', '-b', 'work', `file://${project.root}`, '../shallow');
  const first = await project.hive('-C', '../shallow', 'check');
  expect(first).toMatchObject(refused('shallow'));
  const [fetch] = first.stderr.match(/git fetch .*/);
  await execa('sh', ['-c', fetch], { cwd: join(project.outside, 'shallow'), env: project.env });
  expect(await project.json('-C', '../shallow', 'check')).toMatchObject({ status: 'checked', base: project.base });
});

test('the base is the merge base: with the upstream, on a detached HEAD and in a linked worktree', async () => {
  const project = new Project(QUICK);
  project.git('clone', '-q', '.', '../clone');
  commitOn(project, 'main', { bad: '' });
  project.root = join(project.outside, 'clone');
  project.git('fetch', '-q');
  expect(await project.hive('check')).toMatchObject(refused('Nothing to check.*origin/main'));
  commitOn(project, 'main', { mine: '' });
  project.git('worktree', 'add', '-q', '--detach', '../linked');
  for (const folder of ['.', '../linked']) {
    expect(await project.json('-C', folder, 'check')).toMatchObject({ status: 'checked', base: project.base });
  }
});

test('in a merge, conflicts are refused, and what the base brings is not part of the change', async () => {
  const project = new Project({ files: GREEN });
  commitOn(project, 'work', { 'a b': 'mine' });
  const tip = commitOn(project, 'main', {
    'a b': 'theirs',
    'test/clamp.test.js': TESTS.replace("test('low", "test.skip('low"),
  });
  project.git('switch', '-q', 'work');
  expect(() => project.git('merge', 'main')).toThrow();
  expect(await project.hive('check')).toMatchObject(refused('conflicts in a b first'));
  project.write({ 'a b': 'both' });
  project.git('add', 'a b');
  expect(await project.json('check')).toMatchObject({ status: 'checked', base: tip });
});

test('a base or a commit that is unclear gets a message, and a project without checks is unverified', async () => {
  const project = new Project({ files: { a: '' }, config: null });
  project.git('branch', '-m', 'trunk');
  project.write({ b: '' });
  expect(await project.hive('check')).toMatchObject(refused(/no default branch.*--base HEAD/s));
  expect(await project.hive('check', 'a..b')).toMatchObject(refused('is not a commit.*--base'));
  expect(await project.hive('check', '--base', 'HEAD')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('hive.yaml'),
  });
  project.git('update-ref', '-d', 'HEAD');
  expect(await project.hive('check')).toMatchObject(refused('no commit'));
});

test('the command that approves a changed test keeps the options, and passes', async () => {
  const project = new Project({ files: GREEN });
  project.write({ 'src/clamp.js': BROKEN, 'test/clamp.test.js': TESTS.replace('10), 10)', '10), 50)') });
  const { stdout } = await project.hive('check', '--task', 'Drop the bound');
  expect(stdout).toContain("hive check --task 'Drop the bound' --approve test/clamp.test.js");
  expect((await project.json('check', '--approve', 'test/clamp.test.js')).proof.testChanges).toEqual([
    'test/clamp.test.js',
  ]);
});

test('diff, logs and continue work on a failed check, and apply on a passed one', async () => {
  const project = new Project();
  commitOn(project, 'work', { 'notes.txt': 'A note.\n' });
  const { id } = await project.json('check');
  expect((await project.hive('diff', id)).stdout).toContain('+A note.');
  expect((await project.hive('logs', id)).stdout).toContain('lowers high values');
  const mended = await project.json('continue', id, 'mend this');
  expect([mended.status, project.filesAt(mended.commit)]).toEqual(['verified', expect.arrayContaining(['notes.txt'])]);
  expect(project.calls('executor')[0].prompt).toContain('lowers high values');
  const commit = commitOn(project, 'work', { 'src/clamp.js': MENDED });
  project.git('switch', '-q', 'main');
  expect((await project.hive('apply', (await project.json('check', 'work')).id)).code).toBe(0);
  expect(project.git('rev-parse', 'HEAD')).toBe(commit);
});

test("verify says that a receipt's checks are not those of its base", async () => {
  const project = new Project(QUICK);
  project.configure({ checks: { test: 'true' } });
  const { commit } = await project.run();
  expect((await project.hive('verify', commit)).stdout).toMatch(/"checks" \({"test":"true"}\) differs.*test ! -e bad/);
});

test('verify refuses a receipt that lists a check which its settings do not have', async () => {
  const project = new Project(QUICK);
  const { commit, id } = await project.run();
  const ref = `refs/hive/receipts/runs/${id}`;
  const receipt = JSON.parse(project.git('cat-file', 'blob', ref));
  receipt.checks.push({ ...receipt.checks[0], command: 'npm run e2e' });
  project.write({ 'forged.json': JSON.stringify(receipt) });
  project.git('update-ref', ref, project.git('hash-object', '-w', 'forged.json'));
  const refusal = { code: 1, stdout: expect.stringContaining('does not have: npm run e2e') };
  expect(await project.hive('verify', commit)).toMatchObject(refusal);
});
