import { geminiAgent } from '../../../../../src/services/agents/programs/gemini.ts';
import { useTool } from '../../../support/model.ts';
import { installed, VERSIONS } from '../../../support/tools.ts';
import { CORE_CASES } from '../cases.ts';
import { writeHome } from './home.ts';

const DENY = `[[rule]]
toolName = "run_shell_command"
commandPrefix = "touch"
decision = "deny"
priority = 900
`;

export const geminiRig = {
  name: 'gemini',
  version: VERSIONS.gemini,
  agent: geminiAgent,
  install: () => installed('gemini'),
  usual: CORE_CASES,
  async settings({ url, home, deny }) {
    writeHome(home, '.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    });
    writeHome(home, '.gemini/policies/user.toml', deny ? DENY : '');
    return {
      type: 'gemini',
      bin: (await installed('gemini')).bin,
      model: 'gemini-2.5-pro',
      env: { HOME: home, GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' },
    };
  },
  read: (path) => useTool('read_file', { file_path: path }),
  write: (path, content) => useTool('write_file', { file_path: path, content }),
  shell: (command) => useTool('run_shell_command', { command }),
};
