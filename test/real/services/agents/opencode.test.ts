import { expect, test } from 'vitest';
import { refuse, say } from '../../support/model.ts';
import { agentContract } from './contract.ts';
import { opencodeRig } from './rigs/opencode.ts';
import { openScene } from './scene.ts';

agentContract(opencodeRig);

test('a turn that goes on after a full context has passed, although OpenCode exits with 1', async () => {
  const { model, call } = await openScene(opencodeRig);
  const full = refuse(400, 'invalid_request_error', "This model's maximum context length is 8192 tokens.");
  model.script(opencodeRig.shell('true'), full, say('Finished.'));
  expect(await call()).toMatchObject({ outcome: 'passed', value: { text: 'Finished.' } });
});
