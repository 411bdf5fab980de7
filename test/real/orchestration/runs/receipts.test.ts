import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { BROKEN, CRASHES, MENDED, TASK } from '../../../support/samples.ts';

test('a receipt is shown, and verifies in another clone, but not for another tree or a red machine', async () => {
  const project = new Project({ config: { checks: { test: 'node --test', machine: 'test ! -e "$HOME/red"' } } });
  const run = await project.json('run', `${TASK} <b>@all</b>`);
  const { receipt } = await project.json('show');
  expect(receipt).toMatchObject({
    tree: project.git('rev-parse', `${run.commit}^{tree}`),
    reviews: [{ agent: 'cy', score: 90 }],
  });
  const { stdout } = await project.hive('show', '--markdown');
  expect(stdout).toMatch(/### Proved\n\n- test \(node --test\): 2 passed[\s\S]*Only the exit code/);
  expect(stdout).not.toMatch(/<b>|@all/);

  const clone = join(project.outside, 'clone');
  project.git('clone', '-q', '.', clone);
  expect((await project.hive('verify', run.commit, '-C', clone)).code).toBe(0);
  expect((await project.hive('verify', project.base)).code).toBe(1);
  project.git(
    'update-ref',
    `refs/hive/receipts/${project.git('rev-parse', 'HEAD^{tree}')}`,
    `refs/hive/receipts/${receipt.tree}`,
  );
  expect(await project.hive('verify', 'HEAD')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not a receipt for that tree'),
  });
  project.write({ '../home/red': '' });
  expect(await project.json('verify', run.commit)).toMatchObject({
    verified: false,
    failure: { kind: 'check_failed' },
  });
});

test('apply changes nothing on uncommitted work or a conflict, and checks a merge', async () => {
  const project = new Project();
  const { id } = await project.run();
  const mine = `// mine\n${BROKEN.replace('n, low)', 'low, n)')}`;
  project.write({ 'src/clamp.js': mine });
  expect([(await project.hive('apply', id)).code, project.read('src/clamp.js')]).toEqual([1, mine]);
  const conflicting = project.commit('Mine');
  expect((await project.json('apply', id)).failure.kind).toBe('conflict');
  expect([project.git('rev-parse', 'HEAD'), project.git('status', '--porcelain')]).toEqual([conflicting, '']);

  project.git('reset', '-q', '--hard', project.base);
  project.write({ 'README.md': 'Clamps.\n' });
  project.commit('Meanwhile');
  project.write({ 'README.md': 'Uncommitted.\n' });
  expect(await project.json('apply', id)).toMatchObject({ applied: true, how: 'checked merge' });
  expect([project.read('src/clamp.js'), project.read('README.md')]).toEqual([MENDED, 'Uncommitted.\n']);
  expect((await project.hive('verify', 'HEAD')).code).toBe(0);
});

test('--apply takes a verified run, and nothing takes a failed one', async () => {
  const project = new Project({ turns: { reviewer: [CRASHES] }, config: { limits: { retries: 0 } } });
  const { id, branch } = await project.run('--apply');
  for (const name of [id, branch]) expect((await project.hive('apply', name)).code).toBe(1);
  expect(project.read('src/clamp.js')).toBe(BROKEN);
  project.play({});
  project.commit('Dropped later');
  const stale = await project.run();
  project.git('reset', '-q', '--hard', project.base);
  expect((await project.hive('apply', stale.id)).stdout).toMatch(/not applied[\s\S]*Dropped later/);
  expect(await project.run('--apply')).toMatchObject({ code: 0, apply: { how: 'fast-forward' } });
  expect(project.read('src/clamp.js')).toBe(MENDED);
});
