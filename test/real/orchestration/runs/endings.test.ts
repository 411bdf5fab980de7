import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { CRASHES, GREEN, MENDS, TASK, writes } from '../../../support/samples.ts';

test.each([
  ['planner', { say: 'I would just do it.' }, 'bad_reply', 2, 'open'],
  ['planner', { sh: 'echo x > new.txt; git add -A; git commit -qm sneaky' }, 'wrote_files', 1, 'open'],
  ['executor', {}, 'empty', 2, 'open'],
  ['executor', { ...MENDS, sh: 'echo "not json" >> "$HIVE_DIAGNOSTICS"' }, 'diagnostic', 1, 'open'],
  ['executor', { ...CRASHES, diagnostic: { kind: 'denied', error: 'no' } }, 'denied', 1, 'blocked'],
  ['reviewer', { say: { verdict: 'pass', score: 101 } }, 'bad_reply', 2, 'open'],
])('a %s that does %j fails as %s', async (phase, turn, kind, calls, state) => {
  const project = new Project({ turns: { [phase]: [turn] } });
  const run = await project.run('--workflow', 'planExecuteReview');
  expect(run).toMatchObject({ code: 1, status: 'failed', failure: { phase, kind } });
  expect(
    project
      .calls()
      .slice(-calls - 1)
      .filter(({ role }) => role === phase),
  ).toHaveLength(calls);
  expect(project.calls().at(-1).role).toBe(phase);
  expect(await project.board()).toMatchObject([
    { id: run.fixTask, title: `Fix: ${phase} phase failed`, priority: 'high', state },
  ]);
  expect(await project.json('diagnostics')).toMatchObject(
    Array(calls).fill({ phase, kind, outcome: 'failure', run_id: run.id }),
  );
});

test('the same failure of the same work is one task, and of other work another', async () => {
  const project = new Project({ turns: { executor: [CRASHES] }, config: { limits: { retries: 0 } } });
  await project.run();
  await project.run();
  const other = await project.hive('run', 'Make it blue');
  expect(other.stdout).toMatch(/failed: The executor phase .*\n.*out of cheese[\s\S]*Next: hive logs/);
  expect((await project.board()).map(({ occurrences }) => occurrences)).toEqual([2, 1]);
  project.play({});
  await project.run();
  expect((await project.board()).map(({ state }) => state)).toEqual(['done', 'open']);
});

test('a question is answered without the tester, even on a red base', async () => {
  const project = new Project({ turns: { executor: [{ say: 'It lacks an upper bound.' }] } });
  const run = await project.json('Why does clamp() return 50?');
  expect(run).toMatchObject({ status: 'answered', answer: 'It lacks an upper bound.', commit: null, branch: null });
});

test('"unchanged" needs green checks, and a project without checks is unverified', async () => {
  const turns = { executor: [{ say: { status: 'unchanged', reason: 'It does.' } }] };
  expect(await new Project({ files: GREEN, turns }).run()).toMatchObject({ code: 0, status: 'unchanged' });
  expect(await new Project({ turns }).run()).toMatchObject({
    code: 1,
    failure: { phase: 'tester', kind: 'check_failed' },
  });
  const bare = new Project({ files: GREEN, turns, config: { checks: {} } });
  expect(await bare.run()).toMatchObject({
    code: 3,
    status: 'unverified',
    notChecked: ['The project has no check to run.'],
  });
});

test('an empty folder becomes a repository, and a full one without git is refused', async () => {
  const files = { ...GREEN, 'package.json': '{"scripts":{"test":"node --test"}}' };
  const project = new Project({ config: { checks: undefined }, turns: { executor: [writes(files)] } });
  const [empty, full, config] = ['empty', 'full', 'home/.config/hive'].map((name) => join(project.outside, name));
  for (const folder of [empty, full, config]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(config, 'config.yaml'), project.read('hive.yaml'));
  writeFileSync(join(full, 'a.txt'), '');
  expect((await project.run('-C', empty)).status).toBe('verified');
  expect(await project.hive('run', TASK, '-C', full)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('git init'),
  });
});

test('bad usage exits with 2, names the cause and calls nobody', async () => {
  const project = new Project();
  const cases = [
    [['rums'], /Unknown command "rums"\. Did you mean "runs"\?/],
    [['shwo', 'abc'], /Did you mean "show"\?/],
    [['help', 'chek'], /^hive: Unknown command "chek"\. Did you mean "check"\?\n$/],
    [['board', 'add'], /Usage: hive board add \[options\] <title>\n"hive board add --help"/],
    [[], /No task was given/],
    [['run', ' '], /empty/],
    [['run', '-'], /--file -/],
    [['run', '--file', 'nowhere.md'], /Cannot read .*nowhere\.md/],
    [['run', TASK, '--workflow', 'simplechain'], /Did you mean "simpleChain"\?/],
    [['run', TASK, '--executor', 'rob'], /executor: unknown agent "rob"\. Did you mean "bob"\?/],
    [['run', TASK, '--workflow', 'race', '--planner', 'ann'], /race has no planner/],
    [['loop', '--jobs', '0'], /whole number/],
  ];
  for (const [args, message] of cases) {
    expect(await project.hive(...args, '--json')).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
  const huge = await project.start(['run', '--file', '-'], { input: 'x'.repeat(700_000) }).ended;
  expect([huge.code, huge.stderr]).toEqual([2, expect.stringContaining('limit of 600000 bytes')]);
  expect((await project.hive('设计一个架构', '--dry-run')).stdout).toMatch(
    /architecture .*设计, 架构[\s\S]*planner \(ann\) → executor \(bob\)/,
  );
  expect([project.calls(), await project.json('runs')]).toEqual([[], []]);
});
