import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Project } from '../../support/project.ts';
import { withProgram, withUserConfig } from '../../support/user.ts';

const KEY = 'dummy-key-0123456789';
const files = { 'package.json': JSON.stringify({ scripts: { test: 'node --test' } }) };

test('setup writes what it finds, names a key without storing it, and points to the shipped schema', async () => {
  const project = new Project({ files, config: null, env: { DEEPSEEK_API_KEY: KEY } });
  withProgram(project, 'codex', 'exit 1');
  const { code, stdout } = await project.hive('setup', '--yes');
  const text = project.read('hive.yaml');
  expect(code).toBe(0);
  expect(text + stdout).not.toContain(KEY);
  expect(parse(text)).toMatchObject({
    agents: { codex: { type: 'codex' }, 'deepseek-api': { type: 'api', apiKeyEnv: 'DEEPSEEK_API_KEY' } },
    roles: { executor: ['codex', 'deepseek-api'], reviewer: ['deepseek-api', 'codex'] },
    checks: { test: 'npm test' },
  });
  const address = /^# yaml-language-server: \$schema=(.+)/.exec(text)[1];
  const schema = JSON.parse(readFileSync(new URL(address, `file://${resolve(project.root)}/`), 'utf8'));
  expect(schema).toEqual(await project.json('config', '--schema'));
  expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(Object.keys(parse(text))));
  expect(schema.additionalProperties).toBe(false);
});

test("setup replaces a file only when told, even a broken one, and leaves the user's own settings in force", async () => {
  const project = new Project({ files: { 'Hive.yml': 'not: [valid' }, config: null });
  withProgram(project, 'codex', 'exit 1');
  withUserConfig(project, 'agents: { codex: { type: codex, model: mine } }\nlimits: { dayCost: 2 }');
  const refused = await project.hive('setup', '--yes');
  expect([refused.code, project.read('Hive.yml')]).toEqual([2, 'not: [valid']);
  expect(refused.stderr).toContain('--force');

  expect((await project.hive('setup', '--yes', '--force')).code).toBe(0);
  expect(parse(project.read('Hive.yml'))).toEqual({
    roles: { planner: 'codex', executor: 'codex', reviewer: 'codex' },
    limits: { runCost: 10 },
  });
});

test('setup writes nothing without a terminal to ask on, and needs no agent', async () => {
  const project = new Project({ files, config: null });
  const unasked = await project.hive('setup');
  expect([unasked.code, unasked.stderr]).toEqual([2, expect.stringContaining('--yes')]);
  expect(existsSync(join(project.root, 'hive.yaml'))).toBe(false);
  const alone = await project.hive('setup', '--yes');
  expect([alone.code, alone.stderr]).toEqual([0, expect.stringContaining('OPENAI_API_KEY')]);
  expect(Object.keys(parse(project.read('hive.yaml')))).toEqual(['checks', 'limits']);
});
