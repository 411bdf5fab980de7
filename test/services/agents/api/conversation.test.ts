import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { expect, test } from 'vitest';
import { encryptInStore } from '../../../../src/base/store/encryption.ts';
import { refuse, say, useTool } from '../../../real/support/model.ts';
import { openScene } from './scene.ts';

const folder = join(envPaths('hive', { suffix: '' }).cache, 'conversations');
const rolesOf = ({ messages }) => messages.map(({ role }) => role).join(' ');

test('after a usage limit the conversation goes on from its last turn', async () => {
  const { model, call } = await openScene({ a: 'apple' });
  model.script(useTool('read_file', { path: 'a' }), refuse(429, 'rate_limit_error', 'Limit', 7200), say('Done.'));
  const { kind, conversation } = await call();
  expect(kind).toBe('rate_limit');
  await call({ conversation });
  expect(model.requests[2].messages).toEqual(model.requests[1].messages);
  await call({ conversation, prompt: 'Do the task, with a note.' });
  expect(rolesOf(model.requests[3])).toBe('system user assistant tool user');
});

test('a revision that would overfill the window keeps its own prompt and notes of the rest', async () => {
  const { model, call } = await openScene({ a: 'apple' }, { contextWindow: 12_000 });
  model.script(useTool('read_file', { path: 'a' }), say('First.'));
  const { conversation } = (await call({ prompt: 'old '.repeat(4000) })).value;
  await call({ conversation, prompt: 'new '.repeat(4000) });
  expect(rolesOf(model.requests[2])).toBe('system user');
  expect(model.requests[2].messages[1].content).toMatch(/^new .*- Read a\n- First\.\n$/s);
});

test('a conversation starts afresh with other tools, or where its file is damaged', async () => {
  const { model, call } = await openScene();
  model.script(say('Done.'));
  const { conversation } = (await call()).value;
  await call({ conversation, access: 'read' });
  writeFileSync(join(folder, `${conversation}.json`), '{"turns": 1}');
  expect((await call({ conversation })).log).toContain('starts afresh');
  expect(model.requests.map(rolesOf)).toEqual(['system user', 'system user', 'system user']);
});

test('conversations are private, and old ones are removed', async () => {
  const { model, call } = await openScene();
  model.script(say('Done.'));
  const file = `${(await call()).value.conversation}.json`;
  expect(statSync(join(folder, file)).mode & 0o777).toBe(0o600);
  utimesSync(join(folder, file), 0, 0);
  await call();
  expect(readdirSync(folder)).not.toContain(file);
});

test('a secret that the model has read is stored encrypted, and the conversation goes on unchanged', async () => {
  encryptInStore(['madeUp1aaaa']);
  const { model, call } = await openScene({ a: 'KEY=madeUp1aaaa' });
  model.script(useTool('read_file', { path: 'a' }), say('Done.'));
  const { conversation } = (await call()).value;
  expect(readFileSync(join(folder, `${conversation}.json`), 'utf8')).not.toContain('madeUp1aaaa');
  await call({ conversation });
  expect(JSON.stringify(model.requests[2].messages)).toContain('KEY=madeUp1aaaa');
});

test('a reply is not lost where its conversation cannot be kept', async ({ onTestFinished }) => {
  const { model, call } = await openScene();
  model.script(say('Done.'));
  await call();
  rmSync(folder, { recursive: true });
  writeFileSync(folder, '');
  onTestFinished(() => rmSync(folder));
  expect(await call()).toMatchObject({ value: { text: 'Done.' }, log: expect.stringContaining('is not kept') });
});
