import { expect, test } from 'vitest';
import { events, finish, serve } from '../../../services/agents/api/wire.ts';
import { Project } from '../../../support/project.ts';
import { APPROVES, MENDS, TASK, writes } from '../../../support/samples.ts';

/** A project whose reviewer sends the work back once, and says that each reply took `tokens`. */
async function reviewedAt(tokens, settings = {}) {
  const verdicts = [{ verdict: 'revise', score: 9, findings: [{ message: 'More.' }] }];
  const baseUrl = await serve((request, response) => {
    const reply = finish(JSON.stringify(verdicts.shift() ?? APPROVES.say));
    events({ ...reply, usage: { prompt_tokens: tokens, completion_tokens: 0 } })(request, response);
  });
  const config = {
    agents: { rex: { type: 'api', baseUrl, model: 'scripted', ...settings } },
    roles: { reviewer: 'rex' },
  };
  return {
    config,
    project: new Project({ config, turns: { executor: [MENDS, writes({ ...MENDS.write, more: '' })] } }),
  };
}

test('an agent without a price is capped in tokens, the user is told once, and runTokens overrides it', async () => {
  const { project, config } = await reviewedAt(20_000_000);
  const { json, stderr } = await project.hive('run', TASK, '--json');
  expect(json).toMatchObject({ status: 'waiting', failure: { phase: 'reviewer', kind: 'budget' } });
  expect(json.failure.message).toMatch(/limits\.runTokens.*without a price/);
  expect(stderr.match(/20M tokens a run/g)).toHaveLength(1);
  project.configure({ ...config, limits: { runTokens: 50_000_000 } });
  expect((await project.json('resume')).status).toBe('verified');
});

test("the day's default holds across runs", async () => {
  const { project, config } = await reviewedAt(50_000_000);
  project.configure({ ...config, limits: { runTokens: 500_000_000 } });
  expect((await project.run()).status).toBe('verified');
  expect((await project.run()).failure.message).toMatch(/limits\.dayTokens.*without a price/);
});

test('an agent with a price has no default cap in tokens', async () => {
  const { project } = await reviewedAt(200_000_000, { price: { input: 0, output: 0 } });
  const { json, stderr } = await project.hive('run', TASK, '--json');
  expect(json.status).toBe('verified');
  expect(stderr).not.toContain('without a price');
});
