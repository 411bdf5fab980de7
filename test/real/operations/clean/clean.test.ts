import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { adds, HANGS } from '../../../support/samples.ts';

const config = { checks: { test: 'true' }, workflows: { asks: ['executor', 'approval'] } };
const refsOf = (project) => project.git('for-each-ref', '--format=%(refname)').split('\n');
const logsOf = (project) => readdirSync(join(project.root, '.git/hive/logs')).sort();
const checkoutsOf = (project) =>
  readdirSync(dirname(project.calls()[0].cwd)).filter((name) => name !== 'scratch').length;
const kindsOf = ({ removed }) => [...new Set(removed.map(({ kind }) => kind))];

test('clean takes what is merged and over, and unmerged work only when told', async () => {
  const project = new Project({ config, turns: { executor: [adds('a'), adds('b'), adds('c')] } });
  const merged = await project.run();
  const unmerged = await project.run();
  const waiting = await project.run('--workflow', 'asks');
  expect([merged.status, unmerged.status, waiting.status]).toEqual(['verified', 'verified', 'waiting']);
  project.git('branch', 'hive/integration', merged.commit);
  project.git('branch', `hive/${merged.id}-mine`, project.base);
  const before = refsOf(project);
  const without = (...runs) =>
    before.filter((ref) => !runs.some(({ id, branch }) => ref.includes(`/${id}/`) || ref.endsWith(branch)));

  expect((await project.json('clean', '--older-than', '1h', '--unmerged')).removed).toEqual([]);
  const planned = await project.json('clean', '--dry-run');
  expect(kindsOf(planned)).toEqual(['checkout', 'logs', 'cache', 'branch']);
  expect([refsOf(project), logsOf(project).length, checkoutsOf(project) > 0]).toEqual([before, 3, true]);

  expect(await project.json('clean')).toEqual({ ...planned, dryRun: false });
  expect(planned.unmerged).toContain(unmerged.branch);
  expect([refsOf(project), logsOf(project), checkoutsOf(project)]).toEqual([without(merged), [waiting.id], 0]);

  project.git('switch', '-q', unmerged.branch);
  expect(kindsOf(await project.json('clean', '--unmerged'))).toEqual([]);
  project.git('switch', '-q', 'main');
  expect((await project.hive('clean', '--unmerged')).stdout).toContain(unmerged.branch);
  expect(refsOf(project)).toEqual(without(merged, unmerged));
  expect(refsOf(project)).toContain(`refs/hive/receipts/runs/${merged.id}`);
  await project.hive('approve', waiting.id);
  expect((await project.json('resume', waiting.id)).status).toBe('unverified');
});

test('clean leaves a running run alone, and keeps the edits of an interrupted one', async () => {
  const project = new Project({ config, turns: { executor: [{ ...adds('half'), ...HANGS }] } });
  const { child, ended } = project.start(['run', 'Add half of it', '--workflow', 'asks']);
  try {
    const edited = () => project.calls().some(({ cwd }) => existsSync(join(cwd, 'src/half.js')));
    await expect.poll(edited, { timeout: 30_000 }).toBe(true);
    expect((await project.json('clean', '--unmerged')).removed).toEqual([]);
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
  const planned = await project.json('clean', '--unmerged', '--dry-run');
  const cleaned = await project.json('clean', '--unmerged');
  expect([kindsOf(planned), kindsOf(cleaned)]).toEqual([['checkout'], ['checkout']]);
  const [kept] = cleaned.notices[0].match(/refs\/[\w/]+/);
  expect(project.filesAt(kept)).toContain('src/half.js');

  await project.hive('cancel', project.calls()[0].run);
  const last = await project.json('clean');
  expect([kindsOf(last), last.unmerged]).toEqual([['scratch', 'logs'], [kept]]);
});

test('an age without a unit is refused', async () => {
  const { code, stderr } = await new Project().hive('clean', '--older-than', '7');
  expect([code, stderr]).toEqual([2, expect.stringContaining('7d')]);
});
