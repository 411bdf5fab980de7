import { expect, test } from 'vitest';
import { refuse, say } from '../../support/model.ts';
import { agentContract } from './contract.ts';
import { codexRig } from './rigs/codex.ts';
import { openScene } from './scene.ts';

agentContract(codexRig);

test('advice against `rm -f` is no denial', async () => {
  const { model, call, heard } = await openScene(codexRig);
  model.script(codexRig.shell('rm -rf build'), say('Done.'));
  expect(await call()).toMatchObject({ outcome: 'passed' });
  expect(heard()).toContain('rejected');
});

test("reports the user's default model and the tokens of a turn that fails", async () => {
  const { model, call } = await openScene(codexRig);
  model.script(codexRig.shell('true'), refuse(429, 'usage_limit_reached', 'No more today'));
  expect(await call()).toMatchObject({
    kind: 'rate_limit',
    usage: { model: 'scripted', inputTokens: 1000, outputTokens: 50 },
  });
});

test('recovers from one broken request', async () => {
  const { model, call } = await openScene(codexRig);
  model.script(refuse(401, 'authentication_error', 'Token expired'), say('Done.'));
  expect(await call()).toMatchObject({ outcome: 'passed', value: { text: 'Done.' } });
});

test('sends the schema of a structured reply in strict form', async () => {
  const { model, call } = await openScene(codexRig);
  model.script(say('{"score": null}'));
  const replySchema = { type: 'object', properties: { score: { type: 'number', minimum: 0 } } };
  expect(await call({ access: 'read', replySchema })).toMatchObject({ value: { text: '{"score": null}' } });
  expect(JSON.parse(model.bodies.at(-1)).text.format).toMatchObject({
    strict: true,
    schema: { required: ['score'], additionalProperties: false },
  });
});
