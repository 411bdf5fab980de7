import { claudeAgent } from '../../../../../src/services/agents/programs/claude.ts';
import { useTool } from '../../../support/model.ts';
import { installed, VERSIONS } from '../../../support/tools.ts';

export const claudeRig = {
  name: 'claude',
  version: VERSIONS.claude,
  agent: claudeAgent,
  install: () => installed('claude'),
  async settings({ url, home, deny }) {
    return {
      type: 'claude',
      bin: (await installed('claude')).bin,
      args: deny ? ['--disallowedTools', 'Bash(touch:*)'] : [],
      env: {
        HOME: home,
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        DISABLE_TELEMETRY: '1',
      },
    };
  },
  read: (path) => useTool('Read', { file_path: path }),
  write: (path, content) => useTool('Write', { file_path: path, content }),
  answer: (value) => useTool('StructuredOutput', value),
  shell: (command) => useTool('Bash', { command }),
};

/** A rig of its own has a home of its own. */
export function rigWith(amend) {
  return { ...claudeRig, settings: async (options) => amend(await claudeRig.settings(options)) };
}

export const withoutKey = ({ env: { ANTHROPIC_API_KEY, ...env }, ...settings }) => ({ ...settings, env });
