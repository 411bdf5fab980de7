import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { runs } from '../../../support/samples.ts';
import { withUserConfig } from '../../../support/user.ts';

const phasesOf = ({ steps }) => steps.map(({ phase, outcome }) => `${phase} ${outcome}`);

test('a skipped test is caught, a gap closed and a regression found, whatever the user has configured', async () => {
  const project = new Project();
  withUserConfig(project, 'not: [valid');
  writeFileSync(join(project.env.HOME, '.gitconfig'), '[commit]\ngpgSign = true\n[user]\nuseConfigOnly = true\n');
  rmSync(join(project.env.PATH, 'npm'));
  const home = readdirSync(project.env.HOME, { recursive: true });

  const { code, json, stderr } = await project.start(['demo', '--json'], { cwd: project.outside }).ended;
  expect([code, json.status, json.scripted]).toEqual([0, 'verified', true]);
  expect(phasesOf(json)).toEqual([
    'planner passed',
    'executor passed',
    'tester rejected',
    'executor passed',
    'tester rejected',
    'executor passed',
    'tester passed',
    'reviewer passed',
    'reviewer rejected',
    'executor passed',
    'tester passed',
    'reviewer passed',
  ]);
  expect(stderr).toMatch(
    /are scripted[\s\S]*All tests pass[\s\S]*tampering[\s\S]*takes a percentage off[\s\S]*cart.js:4: No test runs[\s\S]*- 500 \+ 499.5/,
  );
  expect(json.proof).toMatchObject({
    redToGreen: expect.arrayContaining(['takes a percentage off']),
    testChanges: [],
    behaviour: [
      { name: 'ten percent off', changed: true },
      { name: 'goods by weight', changed: false },
    ],
    strength: 'strong',
  });
  expect(project.git('-C', json.folder, 'diff', '--name-only', json.base, json.commit)).toBe(
    'src/cart.js\ntest/cart.test.js',
  );

  expect(project.git('-C', json.folder, 'worktree', 'list').split('\n')).toHaveLength(1);
  expect(readdirSync(project.env.TMPDIR)).toEqual([basename(json.folder)]);
  expect(readdirSync(project.env.HOME, { recursive: true })).toEqual(home);
});

test("--live gives the same sample to the user's agents, and reports their failure", async () => {
  const project = new Project({
    config: { limits: { revisions: 0 } },
    turns: { executor: [runs('echo // >> src/cart.js')] },
  });
  withUserConfig(project, project.read('hive.yaml'));
  const { code, json, stderr } = await project.hive('demo', '--live', '--json');
  expect([code, json.scripted, json.failure.kind]).toEqual([1, false, 'check_failed']);
  expect(stderr).not.toContain('scripted:');
  expect(project.calls('executor')[0].prompt).toContain('discount');
  expect(existsSync(project.calls('executor')[0].cwd)).toBe(false);
});

test('--live without an agent says so', async () => {
  const { code, stderr } = await new Project().hive('demo', '--live');
  expect([code, stderr]).toEqual([2, expect.stringContaining('No agent was found')]);
});
