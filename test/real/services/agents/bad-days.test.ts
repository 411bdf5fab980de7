// The real programs against a provider that has trouble.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { APPROVES, RED } from '../../../support/samples.ts';
import { refuse } from '../../support/model.ts';
import { claudeRig as claude, rigWith, withoutKey } from './rigs/claude.ts';
import { codexRig as codex } from './rigs/codex.ts';
import { geminiRig as gemini } from './rigs/gemini.ts';
import { writeHome } from './rigs/home.ts';
import { expectVerified, heard, member, mend, projectOf } from './team.ts';

beforeAll(async () => {
  await Promise.all([claude, codex, gemini].map((rig) => rig.install()));
});

// These mostly sleep through the programs' own pauses, so they share the time.
test.concurrent('Claude Code sits out six server errors, and the wait is shown', async ({ expect, onTestFinished }) => {
  const errors = Array(6).fill(refuse(500, 'api_error', 'Internal server error'));
  const executor = await member({ ...claude, onTestFinished }, ...errors, ...mend(claude));
  const { json, stderr } = await projectOf({ executor }).hive('run', 'Mend clamp', '--json');
  expect(json.steps.map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'passed']);
  expect(stderr).toContain('is retrying');
});

test.concurrent('Gemini CLI retries one rate limit, and is not passed over afterwards', async ({
  expect,
  onTestFinished,
}) => {
  const limit = refuse(429, 'rate_limit_error', 'Too many requests');
  const project = projectOf({ executor: await member({ ...gemini, onTestFinished }, limit, ...mend(gemini)) });
  expect((await project.run()).steps.map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'passed']);
  expect((await project.json('agents')).agents.flatMap(({ outage }) => outage ?? [])).toEqual([]);
});

test.concurrent('Codex falls back to HTTP where a proxy forbids WebSockets', async ({ expect, onTestFinished }) => {
  const executor = await member({ ...codex, onTestFinished }, ...mend(codex));
  executor.settings.args = ['--config', 'model_providers.scripted.supports_websockets=true'];
  const tries = executor.model.blockWebSockets(403);
  const { steps } = await projectOf({ executor }).run();
  expect(steps.map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'passed']);
  expect(tries.length).toBeGreaterThan(2);
});

const subscriber = rigWith((settings) => {
  const { env, ...rest } = withoutKey(settings);
  return { ...rest, env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } };
});

const planLimit = () => ({
  ...refuse(429, 'rate_limit_error', 'Limit reached', 7200),
  headers: {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': Math.floor(Date.now() / 1000) + 7200,
  },
});

test.for([
  { rig: subscriber, limit: planLimit },
  { rig: codex, limit: refuse(429, 'usage_limit_reached', 'Limit reached', 7200) },
])('after a usage limit $rig.name goes on with its files and its conversation', async ({ rig, limit }) => {
  const executor = await member(rig, rig.shell('echo AN-HOUR-OF-WORK > half.txt'), limit);
  const project = projectOf({ executor });
  const waiting = await project.run();
  expect(waiting).toMatchObject({ code: 4, failure: { kind: 'rate_limit' } });
  expect(project.filesAt(waiting.commit)).toContain('half.txt');
  expect((Date.parse(waiting.resumesAt) - Date.now()) / 3_600_000).toBeCloseTo(2, 1);

  executor.model.script(...mend(rig));
  const { status, commit } = await project.json('resume');
  expect(status).toBe('verified');
  expect(project.filesAt(commit)).toContain('half.txt');
  expect(heard(executor.model.requests.at(-1))).toContain('AN-HOUR-OF-WORK');
});

test('a leftover Gemini CLI that cannot sign in gives way, and the billed key is named', async () => {
  const { settings } = await member(claude, ...mend(claude), claude.answer(APPROVES.say));
  const { HOME, ...env } = settings.env;
  const project = new Project({ files: { ...RED, 'hive.yaml': 'checks: { test: node --test }' }, config: null, env });
  writeHome(project.env.HOME, '.gemini/settings.json', {
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
  });
  symlinkSync(settings.bin, join(project.env.PATH, 'claude'));
  symlinkSync((await gemini.install()).bin, join(project.env.PATH, 'gemini'));
  const { code, json, stderr } = await project.hive('run', 'Mend clamp', '--json');
  expectVerified(project, { code, ...json });
  expect(json.steps.slice(2)).toMatchObject([
    { agent: 'gemini', outcome: 'failed' },
    { agent: 'claude', outcome: 'passed' },
  ]);
  expect(stderr.match(/bills the key in ANTHROPIC_API_KEY/g)).toHaveLength(1);
});
