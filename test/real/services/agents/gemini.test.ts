import { join } from 'node:path';
import { expect, test } from 'vitest';
import { say } from '../../support/model.ts';
import { agentContract } from './contract.ts';
import { geminiRig } from './rigs/gemini.ts';
import { writeHome } from './rigs/home.ts';
import { openScene } from './scene.ts';

agentContract(geminiRig);

test('reads the reply from the events where it cannot tell that recording is safe', async () => {
  async function settings(scene) {
    const { env, ...rest } = await geminiRig.settings(scene);
    const { GEMINI_API_KEY, ...withoutKey } = env;
    writeHome(scene.home, '.gemini/.env', `GEMINI_API_KEY=${GEMINI_API_KEY}`);
    writeHome(scene.home, '.gemini/settings.json', {
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    writeHome(scene.cwd, '.gemini/settings.json', { security: { auth: { selectedType: 'gemini-api-key' } } });
    return { ...rest, env: withoutKey };
  }
  const { cwd, model, call } = await openScene({ ...geminiRig, settings: (scene) => settings({ ...scene, cwd }) });
  const text = 'A reply that is long enough to come in several chunks.';
  model.script({ ...geminiRig.read(join(cwd, 'notes.txt')), content: 'Let me look.' }, say(text));
  expect(await call()).toMatchObject({ outcome: 'passed', value: { text } });
});
