import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { openclawAgent } from '../../../../../src/services/agents/programs/openclaw.ts';
import { useTool } from '../../../support/model.ts';
import { installed, VERSIONS } from '../../../support/tools.ts';
import { writeHome } from './home.ts';

export const openclawRig = {
  name: 'openclaw',
  version: VERSIONS.openclaw,
  agent: openclawAgent,
  install: () => installed('openclaw'),
  silent: true,
  continues: false,
  usual: ['read-only call that tries to write', 'denied tool'],
  async settings({ url, home, deny }) {
    const { bin, folder } = await installed('openclaw');
    // It remembers a bad key.
    rmSync(join(home, '.openclaw'), { recursive: true, force: true });
    writeHome(home, '.openclaw/openclaw.json', {
      update: { checkOnStart: false },
      discovery: { mdns: { mode: 'off' } },
      agents: { defaults: { model: { primary: 'scripted/model' } } },
      models: {
        providers: {
          scripted: {
            api: 'openai-completions',
            baseUrl: `${url}/v1`,
            apiKey: 'dummy',
            models: [{ id: 'model', name: 'Scripted', contextWindow: 1_000_000, maxTokens: 8000 }],
          },
        },
      },
      tools: { exec: { mode: deny ? 'deny' : 'full' } },
    });
    const PATH = [join(folder, 'node/bin'), process.env.PATH].join(delimiter);
    // It prints nothing if it finds VITEST set.
    return {
      type: 'openclaw',
      bin,
      env: { HOME: home, PATH, OPENCLAW_DISABLE_BONJOUR: '1', DO_NOT_TRACK: '1', VITEST: '' },
    };
  },
  read: (path) => useTool('read', { path }),
  write: (path, content) => useTool('write', { path, content }),
  shell: (command) => useTool('exec', { command }),
};
