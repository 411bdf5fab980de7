// Whole runs through the built CLI, with the real programs. Only the model is scripted.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { APPROVES, clampProbe, GREEN, MENDED, PLANS, RED, sendsBack } from '../../../support/samples.ts';
import { refuse, say } from '../../support/model.ts';
import { claudeRig as claude } from './rigs/claude.ts';
import { codexRig as codex } from './rigs/codex.ts';
import { hermesRig as hermes } from './rigs/hermes.ts';
import { openclawRig as openclaw } from './rigs/openclaw.ts';
import { expectVerified, heard, member, mend, projectOf, reply } from './team.ts';

beforeAll(async () => {
  await Promise.all([claude, codex, hermes, openclaw].map((rig) => rig.install()));
});

test.for([
  { planner: codex, executor: claude, reviewer: codex },
  { planner: claude, executor: codex, reviewer: claude },
  { planner: hermes, executor: claude, reviewer: codex },
  { planner: openclaw, executor: codex, reviewer: claude },
])('$planner.name plans, $executor.name builds, $reviewer.name reviews', async (rigs) => {
  const team = {
    planner: await member(rigs.planner, reply(PLANS.say)),
    executor: await member(rigs.executor, ...mend(rigs.executor)),
    reviewer: await member(rigs.reviewer, reply(APPROVES.say)),
  };
  const project = projectOf(team);
  expectVerified(project, await project.run('--workflow', 'planExecuteReview'));
  expect(heard(team.executor.model.requests[0])).toContain(PLANS.say.steps[0]);
  expect(heard(team.reviewer.model.requests[0])).toContain(MENDED.trim());
});

test.for([claude, codex])('a revision by $name continues its conversation', async (rig) => {
  const firstTry = [rig.shell(`echo '${MENDED.trim()} // TODO' > src/clamp.js`), say('My first try.')];
  const team = {
    executor: await member(rig, ...firstTry, ...mend(rig)),
    reviewer: await member(rig, rig.answer(sendsBack('Drop the TODO.').say), rig.answer(APPROVES.say)),
  };
  const project = projectOf(team);
  expectVerified(project, await project.run());
  const { messages } = team.executor.model.requests[2];
  expect(messages).toContainEqual(expect.objectContaining({ role: 'assistant', content: 'My first try.' }));
  expect(JSON.stringify(messages)).toContain('Drop the TODO.');
});

test.for([claude, codex])('$name probes, and gives its verdict in the same conversation', async (rig) => {
  const reviewer = await member(rig, rig.answer({ probes: [clampProbe('high', 77)] }), rig.answer(APPROVES.say));
  const project = new Project({ config: { agents: { real: reviewer.settings }, roles: { reviewer: 'real' } } });
  const result = await project.run();
  expectVerified(project, result);
  expect(result.proof.behaviour).toMatchObject([{ name: 'high', difference: '- gives 77\n+ gives 10' }]);
  const last = heard(reviewer.model.requests.at(-1));
  expect(last).toMatch(/<diff>.*probes\/clamp\.js.*- gives 77/);
  expect(last.match(/<diff>/g)).toHaveLength(1);
});

test('Claude Code on the PATH needs no configuration', async () => {
  const { settings } = await member(claude, ...mend(claude), reply(APPROVES.say));
  const { HOME, ...env } = settings.env;
  const files = { ...RED, 'package.json': JSON.stringify({ scripts: { test: 'node --test' } }) };
  const project = new Project({ files, config: null, env });
  symlinkSync(settings.bin, join(project.env.PATH, 'claude'));
  const result = await project.run();
  expectVerified(project, result);
  expect(result.steps).toContainEqual(expect.objectContaining({ phase: 'reviewer', agent: 'claude' }));
});

test.for([claude, codex])('a bad key for $name fails the run, with no retry', async (rig) => {
  const executor = await member(rig, refuse(401, 'authentication_error', 'Invalid API key'));
  const result = await projectOf({ executor }).run();
  expect(result).toMatchObject({ code: 1, status: 'failed', failure: { phase: 'executor', kind: 'auth' } });
  expect(executor.model.requests).toHaveLength(2);
});

test('the loop lands a goal of three tasks', async () => {
  const names = ['one', 'two', 'three'];
  const tasks = names.map((id) => ({ id, title: `Add ${id}`, body: `Create src/${id}.js.` }));
  tasks[2].after = ['one', 'two'];
  const milestones = [{ title: 'Three modules', body: 'Add them.' }];
  const answers = {
    'product manager': () => ({ milestone: milestones.shift() ?? null }),
    scout: () => ({ report: 'None of them exists.' }),
    architect: () => ({ tasks }),
    reflector: () => ({ lessons: [] }),
  };
  const plan = (request) => reply(answers[/You are the ([a-z ]+) in a team/.exec(heard(request))[1]]());

  function build(request) {
    if (request.messages.some(({ role }) => role === 'tool')) return say('Added it.');
    const [, name] = /Create src\/(one|two|three)/.exec(heard(request));
    return claude.shell(`echo 'exports.${name} = true;' > src/${name}.js`);
  }

  const team = {
    planner: await member(codex, plan),
    executor: await member(claude, build),
    reviewer: await member(codex, reply(APPROVES.say)),
  };
  const project = projectOf(team, GREEN);
  const { code, stderr } = await project.hive('loop', '--goal', 'Add three modules', '--jobs', '2');
  expect(code, stderr).toBe(0);
  const landed = project.git('diff', '--name-only', project.base, 'hive/integration');
  expect(landed.split('\n')).toEqual(['src/one.js', 'src/three.js', 'src/two.js']);
  expect((await project.board()).map(({ state }) => state)).toEqual(['done', 'done', 'done']);
});
