import { mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { runConfined } from '../../../src/base/process/confine/index.ts';
import { hostEnvironment } from '../../support/host.ts';
import { Project } from '../../support/project.ts';

test("a confined Go borrows the user's entries, forgets lost ones, and leads Hive through no link", async () => {
  const { root } = new Project({ files: { 'go.mod': 'module example.com/m\n' } });
  const folder = mkdtempSync(join(tmpdir(), 'caches-'));
  const [users, caches, decoy] = ['users', 'own', 'decoy'].map((name) => join(folder, name));
  for (const path of [join(users, 'ab'), join(caches, 'go/cd'), decoy]) mkdirSync(path, { recursive: true });
  writeFileSync(join(users, 'ab/kept-d'), 'built');
  symlinkSync(join(users, 'cd/lost-d'), join(caches, 'go/cd/lost-d'));
  symlinkSync(decoy, join(caches, 'go/ab'));
  const PATH = `${dirname(which.sync('go', { path: hostEnvironment.PATH }))}:${process.env.PATH}`;
  const command = 'cd "$(go env GOCACHE)" && cat ab/kept-d && echo again > cd/lost-d';
  const job = { command, cwd: root, env: { PATH, GOCACHE: users }, signal: new AbortController().signal };
  expect(await runConfined(job, { settings: undefined, write: [root], caches })).toMatchObject({
    code: 0,
    tail: 'built',
  });
  expect(readdirSync(decoy)).toEqual([]);
});
