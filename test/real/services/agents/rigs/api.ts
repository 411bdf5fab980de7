import { vi } from 'vitest';
import { apiAgent } from '../../../../../src/services/agents/api/agent.ts';
import { useTool } from '../../../support/model.ts';

export const apiRig = {
  name: 'api',
  version: 'built in',
  agent: apiAgent,
  inProcess: true,
  inapplicable: ['denied tool'],
  settings({ url }) {
    vi.stubEnv('SCRIPTED_KEY', 'dummy');
    return { type: 'api', baseUrl: `${url}/v1`, model: 'scripted', apiKeyEnv: 'SCRIPTED_KEY' };
  },
  read: (path) => useTool('read_file', { path }),
  write: (path, content) => useTool('write_file', { path, content }),
  shell: (command) => useTool('run_command', { command }),
};
