import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { say, useTool } from '../../support/model.ts';
import { agentContract } from './contract.ts';
import { claudeRig, rigWith, withoutKey } from './rigs/claude.ts';
import { writeHome } from './rigs/home.ts';
import { openScene } from './scene.ts';

agentContract(claudeRig);

test('a missing login is an auth failure', async () => {
  const { call } = await openScene(rigWith(withoutKey));
  expect(await call()).toMatchObject({ kind: 'auth', message: expect.stringContaining('Not logged in') });
});

test("a read-only call uses the key in the user's settings, and runs no hooks", async () => {
  const { cwd, home, model, call } = await openScene(rigWith(withoutKey));
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked.txt' }] }] };
  writeHome(home, '.claude/settings.json', { env: { ANTHROPIC_API_KEY: 'dummy' }, hooks });
  writeHome(cwd, '.claude/settings.json', { hooks });
  model.script(say('Fine.'));
  expect(await call({ access: 'read' })).toMatchObject({ outcome: 'passed' });
  expect(existsSync(join(cwd, 'hooked.txt'))).toBe(false);
  await call({ access: 'write' });
  expect(existsSync(join(cwd, 'hooked.txt'))).toBe(true);
});

test('does not wait for a server that the model left running', async () => {
  const { model, call } = await openScene(claudeRig);
  model.script(useTool('Bash', { command: 'sleep 600', run_in_background: true }), say('Done.'));
  expect(await call()).toMatchObject({ outcome: 'passed', value: { text: 'Done.' } });
});

test('reports no cost for a model whose price it does not know', async () => {
  const { model, call } = await openScene(rigWith((settings) => ({ ...settings, model: 'unheard-of' })));
  model.script(say('Done.'));
  expect((await call()).usage).toEqual({ model: 'unheard-of', inputTokens: 1000, outputTokens: 50 });
});

test.for([
  ['CLAUDE_CODE_OAUTH_TOKEN', false],
  ['ANTHROPIC_AUTH_TOKEN', true],
  ['ANTHROPIC_API_KEY', true],
])('signed in by %s, a call costs money: %s', async ([variable, isBilled]) => {
  const { model, call } = await openScene(rigWith(withoutKey));
  model.script(say('Done.'));
  const { usage } = await call({ env: { [variable]: 'dummy' } });
  expect(usage).toMatchObject({ inputTokens: 1000, cost: expect.any(Number) });
  expect(usage.cost > 0).toBe(isBilled);
});

test('gives a structured reply through its own tool', async () => {
  const { model, call } = await openScene(claudeRig);
  const replySchema = { type: 'object', properties: { verdict: { type: 'string' } }, required: ['verdict'] };
  model.script(useTool('StructuredOutput', { verdict: 'pass' }), useTool('StructuredOutput', { wrong: true }));
  expect(await call({ access: 'read', replySchema })).toMatchObject({ value: { text: '{"verdict":"pass"}' } });
  expect(await call({ access: 'read', replySchema })).toMatchObject({ kind: 'bad_reply' });
});
