import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { adds, GREEN, MENDED, MENDS, RED, TASK, writes } from '../support/samples.ts';

const config = { checks: { test: 'true' } };
const SECRET = 'madeUp1aaaaBBBB2222';

test('apply keeps what the executor threw away of uncommitted work, and changes nothing under a locked index', async () => {
  const rewrites = { ...MENDS, sh: "rm draft.md; echo 'Other words entirely' > notes.md" };
  const project = new Project({ config, files: { ...RED, 'notes.md': 'Old.\n' }, turns: { executor: [rewrites] } });
  project.write({ 'draft.md': 'My only copy.\n', 'notes.md': 'Old.\nA paragraph of mine.\n' });
  const { id, notChecked } = await project.run('--dirty');
  expect(notChecked.join()).toMatch(/removed uncommitted work of yours in draft.md.*in notes.md/);
  const before = project.git('status', '--porcelain');
  expect((await project.json('apply', id)).failure.message).toMatch(/notes.md.*--discard/);
  project.write({ '.git/index.lock': '' });
  expect((await project.json('apply', id, '--discard', 'notes.md')).failure.message).toContain('holds the index');
  rmSync(join(project.root, '.git/index.lock'));
  expect(project.git('status', '--porcelain')).toBe(before);
  expect(await project.json('apply', id, '--discard', 'notes.md')).toMatchObject({ applied: true, kept: ['draft.md'] });
  expect([project.read('draft.md'), project.read('src/clamp.js')]).toEqual(['My only copy.\n', MENDED]);
});

test('a known secret is in no receipt and not in clear in the store, and a plain test value holds up nothing', async () => {
  const named = "require('node:test').test('uses ' + process.env.OPENAI_KEY, () => require('../src/new.js'));\n";
  const project = new Project({
    files: GREEN,
    env: { OPENAI_KEY: SECRET, API_TOKEN: 'test-token' },
    turns: { executor: [writes({ 'test/key.test.js': named, 'src/new.js': "exports.token = 'test-token';\n" })] },
  });
  await project.hive('board', 'add', 'Rotate', '--body', SECRET);
  const { json } = await project.hive('run', `Add it, with the key ${SECRET}`, '--json');
  expect(json).toMatchObject({ status: 'verified', proof: { redToGreen: ['uses [secret]'] } });
  expect(project.git('cat-file', 'blob', `refs/hive/receipts/runs/${json.id}`)).not.toContain(SECRET);
  const home = join(project.root, '.git/hive');
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(SECRET))).toEqual([]);
  expect((await project.board())[0].body).toBe(SECRET);
  expect([home, dirname(project.calls()[0].cwd)].map((folder) => statSync(folder).mode & 0o077)).toEqual([0, 0]);
});

test("ended runs leave git log, old logs go, and so do moved checkouts and a deleted repository's", async () => {
  const gone = new Project({ config });
  const project = new Project({ config, turns: { executor: [adds('a')] }, env: { HOME: gone.env.HOME } });
  await gone.run();
  rmSync(gone.root, { recursive: true });
  project.env.XDG_DATA_HOME = join(project.outside, 'earlier');
  const first = await project.run();
  const logs = join(project.root, '.git/hive/logs', first.id);
  for (const path of [...readdirSync(logs).map((name) => join(logs, name)), logs]) utimesSync(path, 0, 0);
  delete project.env.XDG_DATA_HOME;

  project.write({ 'notes.md': 'Uncommitted.\n' });
  mkdirSync(join(project.root, 'fresh'));
  project.git('init', '-q', 'fresh');
  const { json, stderr } = await project.hive('check', '--json');
  expect([json.status, stderr]).toEqual(['checked', expect.stringContaining('fresh/ is a repository of its own')]);
  expect(project.git('rev-list', '--all').split('\n').sort()).toEqual([project.base, first.commit].sort());
  const gc = spawnSync('git', ['gc', '-q', '--prune=now'], { cwd: project.root, env: project.env, encoding: 'utf8' });
  expect([gc.status, gc.stderr]).toEqual([0, '']);
  expect((await project.hive('diff', json.id)).stdout).toContain('+Uncommitted.');
  expect([logs, gone.calls()[0].cwd, project.calls()[0].cwd].filter(existsSync)).toEqual([]);
});

test("verify refuses a receipt whose checks are not its base's, and does not run them", async () => {
  const project = new Project({ files: RED });
  project.configure({ checks: { test: 'echo >> "$HOME/ran"' } });
  const { commit } = (await project.hive('run', TASK, '--json')).json;
  renameSync(join(project.env.HOME, 'ran'), join(project.env.HOME, 'before'));
  const { code, stdout } = await project.hive('verify', commit);
  expect([code, stdout]).toEqual([1, expect.stringContaining('"checks"')]);
  expect(existsSync(join(project.env.HOME, 'ran'))).toBe(false);
});
