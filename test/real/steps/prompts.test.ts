import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { APPROVES, adds, BROKEN, GREEN, MENDS, PLANS, RED, TASK, writes } from '../../support/samples.ts';

const promptOf = (project, role, index = 0) => project.calls(role)[index].prompt;

test('the executor hears the detected check, the known failures and the style of the log', async () => {
  const files = { ...RED, 'package.json': '{"scripts": {"test": "node --test"}}' };
  const turns = { executor: [{ ...MENDS, say: 'Mended.\n{"subject": "fix(clamp): respect the bound"}' }] };
  const project = new Project({
    files,
    turns,
    config: { checks: undefined, knownFailures: ['old one'] },
  });
  project.commit('feat(clamp): add it');
  expect((await project.run()).status).toBe('verified');
  expect(promptOf(project, 'executor')).toMatch(/- npm test\n.*old one.*- feat\(clamp\): add it\n- Start.*"subject"/s);
  expect(promptOf(project, 'executor')).not.toContain('no test command');
  expect(promptOf(project, 'reviewer')).toContain('<commit_message>\nfix(clamp): respect the bound');
});

test('a planner whose plan was rejected sees that plan', async () => {
  const project = new Project({ config: { workflows: { gated: ['planner', 'approval', 'executor'] } } });
  const { id } = await project.run('--workflow', 'gated');
  const { code, stderr } = await project.hive('reject', id, '--note', 'Too vague', '--resume');
  expect(code, stderr).toBe(4);
  expect(promptOf(project, 'planner')).not.toContain('last_plan');
  expect(promptOf(project, 'planner', 1)).toMatch(new RegExp(`<last_plan>\\n${PLANS.say.summary}.*Too vague`, 's'));
});

test("the loop's builders get the goal and the scout's report", async () => {
  const turns = {
    pm: [{ say: { milestone: { title: 'Bounds', body: 'Both hold.' } } }, { say: { milestone: null } }],
    scout: [{ say: { report: 'Reuse clamp().' } }],
    architect: [{ say: { tasks: [{ id: 'a', title: 'Add wrap', body: 'In src.' }] } }],
    builder: [adds('wrap')],
  };
  const project = new Project({ files: GREEN, turns });
  expect((await project.hive('loop', '--goal', 'A tidy number library', '--cycles', '1')).code).toBe(0);
  expect(promptOf(project, 'builder')).toMatch(/In src\..*A tidy number library.*Reuse clamp\(\)\./s);
});

test.for([
  ['its summary', { verdict: 'pass', score: 30, summary: 'NaN is not handled.' }, /under 60.*- NaN is not handled\./s],
  ['what to do', { verdict: 'revise', score: 30 }, /named no defect/],
])('where a reviewer gives no finding, the executor gets %s', async ([, say, expected]) => {
  const project = new Project({ turns: { executor: [MENDS, adds('more')], reviewer: [{ say }, APPROVES] } });
  expect((await project.run()).status).toBe('verified');
  expect(promptOf(project, 'executor', 1)).toMatch(expected);
});

test('every role hears of the rules, and in which folder the user started', async () => {
  const project = new Project();
  await project.hive('-C', 'src', 'run', TASK, '--planner', 'ann');
  expect(project.calls().map(({ prompt }) => /AGENTS\.md.*started this in "src"/s.test(prompt))).toEqual([
    true,
    true,
    true,
  ]);
});

test('the reviewer of a change from outside gets its commit messages, and hears of no executor', async () => {
  const project = new Project();
  project.git('switch', '-qc', 'mine');
  project.write(MENDS.write);
  project.commit('Respect the bound');
  await project.hive('check', '--review');
  expect(promptOf(project, 'reviewer')).toMatch(/outside the team.*<commit_messages>.*Respect the bound/s);
  expect(promptOf(project, 'reviewer')).not.toContain('executor');
});

test('the executor is told which failures the base has too', async () => {
  const addsFailure = writes({
    'src/clamp.js': BROKEN.replace('n, low);', 'low, n);'),
    'test/new.test.js': "require('node:test')('mine', () => { throw 1; });\n",
  });
  const project = new Project({ turns: { executor: [addsFailure] }, config: { limits: { revisions: 1 } } });
  await project.run();
  const sentence = promptOf(project, 'executor', 1).match(/.*on the base.*/)[0];
  expect(sentence).toContain('lowers high values');
  expect(sentence).not.toContain('mine');
});
