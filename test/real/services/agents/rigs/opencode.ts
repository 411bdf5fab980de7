import { opencodeAgent } from '../../../../../src/services/agents/programs/opencode.ts';
import { useTool } from '../../../support/model.ts';
import { installed, VERSIONS } from '../../../support/tools.ts';
import { CORE_CASES } from '../cases.ts';
import { writeHome } from './home.ts';

export const opencodeRig = {
  name: 'opencode',
  version: VERSIONS.opencode,
  agent: opencodeAgent,
  install: () => installed('opencode'),
  usual: CORE_CASES,
  async settings({ url, home, deny }) {
    writeHome(home, '.config/opencode/opencode.json', {
      $schema: 'https://opencode.ai/config.json',
      autoupdate: false,
      share: 'disabled',
      model: 'scripted/model',
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
          models: { model: { modalities: { input: ['text', 'image'], output: ['text'] } } },
        },
      },
      // Settings for the agent outrank the general ones, and must not open up a read-only call.
      agent: { build: { permission: { edit: 'allow', bash: { '*': 'allow', 'touch *': deny ? 'deny' : 'allow' } } } },
    });
    return {
      type: 'opencode',
      bin: (await installed('opencode')).bin,
      env: {
        HOME: home,
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      },
    };
  },
  read: (filePath) => useTool('read', { filePath }),
  write: (filePath, content) => useTool('write', { filePath, content }),
  shell: (command) => useTool('bash', { command, description: 'Run a command' }),
};
