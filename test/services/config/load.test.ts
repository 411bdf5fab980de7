import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../../src/services/config/load.ts';
import { DEFAULTS } from '../../../src/services/config/schema.ts';
import { pickTeam } from '../../../src/services/config/team.ts';

function load(text, name = 'hive.yaml') {
  const root = mkdtempSync(join(tmpdir(), 'config-'));
  writeFileSync(join(root, name), text);
  return loadConfig(root);
}

const CLEAN = 'checks:\n  test: |\n    npm test\n    npm run lint\nlimits:\n  revisions: 1\n';

test.each([
  ['a BOM', `\uFEFF${CLEAN}`, 'hive.yaml'],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n'), 'hive.yaml'],
  ['CR', CLEAN.replaceAll('\n', '\r'), 'hive.yaml'],
  ['empty lines and an empty section', `\n\n${CLEAN}\nroles:\n  # executor: x\n`, 'hive.yaml'],
  ['another spelling of its name', CLEAN, 'Hive.YML'],
])('a file with %s reads like a clean one', async (_, text, name) => {
  expect(await load(text, name)).toEqual(await load(CLEAN));
});

test.each([
  ['limits: { revisons: 1 }', /hive\.yaml: limits: unknown key "revisons"\. Did you mean "revisions"\?/],
  ['Checks: {}', /unknown key "Checks"\. Did you mean "checks"\?/],
  ['roles: { reviwer: x }', /roles.*"reviwer"\. Did you mean "reviewer"\?/],
  ['agents: { a: { type: claud } }', /agents\.a\.type: .*"claud"\. Did you mean "claude"\?/],
  ['agents: { a: { type: claude, modle: x } }', /agents\.a: unknown key "modle"\. Did you mean "model"\?/],
  ['agents: { a: { type: command } }', /agents\.a\.command: is missing/],
  ['agents: { a: { type: api, provider: openai, model: m, apiKeyEnv: sk-123 } }', /never the key itself/],
  [
    'agents: { abc: { type: codex } }\nroles: { executor: abd }',
    /roles\.executor: unknown agent "abd"\. Did you mean "abc"/,
  ],
  ['roles: { executor: claude }', /not on the PATH/],
  ['limits: { stepTimeout: 20 }', /limits\.stepTimeout: must be a duration/],
  ['roles:\n  executor:\u00a0x', /line 2 holds a non-breaking space/],
  ['checks: npm test', /checks: must be commands by name, as in \{ test: npm test \}/],
  ['agents: { a: { type: command, command: node a.js } }', /agents\.a\.command: must be a list, as in \[/],
  ['limits: { dayCost: $20 }', /limits\.dayCost: must be a number, without a unit/],
  ['limits: { retries: -1 }', /limits\.retries/],
  ['copy: [../secrets]', /copy\[0\]: must be a path inside/],
  ['checks: { test: { run: x, rerun: 1 } }', /checks\.test: unknown key "rerun"\. Did you mean "reruns"\?/],
  ['workflows: { w: [executor, testr] }', /workflows\.w\[1\]: .*Did you mean "tester"\?/],
  ['workflows: { w: [executor, { phase: a, rnu: x }] }', /workflows\.w\[1\]: unknown key "rnu"/],
  ['workflows: { w: [tester, reviewer] }', /workflows\.w: needs an executor/],
  ['workflows: { race: [executor] }', /a built-in workflow has that name/],
  ['checks:\n\ttest: x', /hive\.yaml: Tabs .* line 2/],
  [Buffer.from('\uFEFFchecks: {}', 'utf16le'), /hive\.yaml.*utf-8/],
  [`# ${'x'.repeat(1_000_000)}`, /larger than the limit/],
])('bad configuration %# is refused with its cause', async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

test("the repository's file lies over the user's, which lies over the defaults", async () => {
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  mkdirSync(join(home, 'hive'));
  writeFileSync(
    join(home, 'hive', 'config.yaml'),
    'limits: { retries: 5, revisions: 5 }\nagents: { mine: { type: codex } }',
  );
  vi.stubEnv('XDG_CONFIG_HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  const { limits, roles } = await load('limits: { revisions: 0 }\nroles: { executor: mine }');
  expect([limits.revisions, limits.retries, limits.minScore, roles.executor]).toEqual([0, 5, 60, 'mine']);
});

test('the reviewer is another agent than the executor where there is one', () => {
  const team = (names, picks) => {
    const { executor, reviewer, critic } = pickTeam(
      { ...DEFAULTS, agents: Object.fromEntries(names.map((n) => [n, {}])) },
      picks,
    );
    return [executor, reviewer, critic].map(({ agents }) => agents[0]).join(' ');
  };
  expect(team(['claude', 'codex'])).toBe('claude codex codex');
  expect(team(['claude', 'codex'], { executor: ['codex'] })).toBe('codex claude claude');
  expect(team(['claude', 'codex'], { reviewer: ['claude'] })).toBe('codex claude claude');
  expect(team(['codex'])).toBe('codex codex codex');
  expect(() => team([])).toThrow(/No agent was found/);
});

test('a role that Hive chose falls back to every other agent, and one that the user named to none', () => {
  const { executor, reviewer } = pickTeam(DEFAULTS, { executor: ['claude'] }, ['claude', 'gemini', 'hermes']);
  expect([executor.agents, reviewer.agents]).toEqual([['claude'], ['gemini', 'hermes', 'claude']]);
});
