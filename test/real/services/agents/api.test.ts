import { expect, test } from 'vitest';
import { agentContract } from './contract.ts';
import { apiRig } from './rigs/api.ts';
import { openScene } from './scene.ts';

agentContract(apiRig);

test('api stops a model that never finishes', async () => {
  const { model, call } = await openScene(apiRig);
  model.script(() => apiRig.read(`file-${model.requests.length}`));
  expect(await call()).toMatchObject({ outcome: 'failed', kind: 'timeout' });
  expect(model.requests).toHaveLength(200);
});
