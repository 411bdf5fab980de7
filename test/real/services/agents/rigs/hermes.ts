import { hermesAgent } from '../../../../../src/services/agents/programs/hermes.ts';
import { useTool } from '../../../support/model.ts';
import { installed, VERSIONS } from '../../../support/tools.ts';
import { CORE_CASES } from '../cases.ts';
import { writeHome } from './home.ts';

export const hermesRig = {
  name: 'hermes',
  version: VERSIONS.hermes,
  agent: hermesAgent,
  install: () => installed('hermes'),
  usual: CORE_CASES,
  async settings({ url, home, deny }) {
    writeHome(home, '.hermes/config.yaml', {
      model: { provider: 'custom', default: 'scripted', base_url: `${url}/v1`, api_key: 'dummy', context_length: 1e6 },
      approvals: { deny: deny ? ['touch *'] : [] },
      // Each of these would fetch something.
      model_catalog: { enabled: false },
      security: { tirith_enabled: false, allow_lazy_installs: false },
      lsp: { enabled: false },
    });
    // A fresh copy of the models' catalogue keeps Hermes from fetching one.
    writeHome(home, '.hermes/models_dev_cache.json', { scripted: { models: {} } });
    return { type: 'hermes', bin: (await installed('hermes')).bin, env: { HOME: home } };
  },
  read: (path) => useTool('read_file', { path }),
  write: (path, content) => useTool('write_file', { path, content }),
  shell: (command) => useTool('terminal', { command }),
  background: useTool('terminal', { command: 'sleep 600', background: true }),
};
