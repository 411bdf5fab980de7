import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { HIVE } from '../../../support/machine.ts';
import { Project } from '../../../support/project.ts';
import { GREEN, TESTS } from '../../../support/samples.ts';
import { program } from '../../support/conda.ts';

async function withFramework(project) {
  const hooks = new Project({ config: null, files: { 'a.txt': '' } });
  copyFileSync(
    join(import.meta.dirname, '../../../../.pre-commit-hooks.yaml'),
    join(hooks.root, '.pre-commit-hooks.yaml'),
  );
  const repos = [{ repo: hooks.root, rev: hooks.commit('Hooks'), hooks: [{ id: 'hive-check' }] }];
  project.write({ '.pre-commit-config.yaml': JSON.stringify({ repos }) });
  project.commit('Configure');
  symlinkSync(HIVE, join(project.env.PATH, 'hive'));
  await execa(await program('pre-commit'), ['install', '-t', 'pre-push'], {
    cwd: project.root,
    env: project.env,
    extendEnv: false,
  });
}

test.each([
  ["git's hook", (project) => project.hive('hook', 'install', 'git')],
  ['the pre-commit framework', withFramework],
])('%s stops a push that skips a test, until it is approved', async (_, install) => {
  const project = new Project({ files: GREEN });
  const sh = execa({ cwd: project.root, env: project.env, extendEnv: false, reject: false, all: true });
  project.git('clone', '-q', '--bare', '.', '../remote');
  project.git('remote', 'add', 'origin', '../remote');
  project.git('fetch', '-q');
  await install(project);
  project.write({ 'test/clamp.test.js': TESTS.replace("test('lowers", "test.skip('lowers") });
  project.commit('Skip');
  const refused = await sh`git push origin main`;
  expect([refused.exitCode, refused.all]).toEqual([1, expect.stringContaining('is now skipped')]);
  const [, approval] = refused.all.match(/push again: hive (.*)/);
  expect((await project.hive(...approval.split(' '))).code).toBe(0);
  const pushed = await sh`git push origin main`;
  expect(pushed.exitCode, pushed.all).toBe(0);
  expect((await sh`git push origin main:copy`).exitCode).toBe(0);
});
