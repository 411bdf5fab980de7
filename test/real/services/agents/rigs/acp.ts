import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { acpAgent } from '../../../../../src/services/agents/acp/agent.ts';
import { geminiRig } from './gemini.ts';
import { writeHome } from './home.ts';
import { opencodeRig } from './opencode.ts';

/** The program of another rig, started in its ACP mode. */
function overAcp(rig, args, extraEnv, traits) {
  const { version, install, read, write, shell } = rig;
  return {
    ...{ name: `acp (${rig.name})`, agent: acpAgent, version, install, read, write, shell },
    async settings(scene) {
      const { bin, env } = await rig.settings(scene);
      return { type: 'acp', command: [bin, ...args], env: { ...env, ...extraEnv(scene) } };
    },
    ...traits,
  };
}

/** Neither program signals these over ACP, so no client can tell them. */
const HIDDEN = ['cut stream', 'output limit', 'denied tool'];

export const geminiAcpRig = overAcp(
  geminiRig,
  ['--acp', '--model', 'gemini-2.5-pro'],
  ({ home }) => {
    // By default it retries for minutes, and ACP shows nothing of that.
    const file = '.gemini/settings.json';
    const settings = JSON.parse(readFileSync(join(home, file), 'utf8'));
    writeHome(home, file, { ...settings, general: { ...settings.general, maxAttempts: 2 } });
    return { GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },
  {
    inapplicable: HIDDEN,
    usual: ['writing call', 'read-only call that tries to write', 'rate limit', 'continued conversation'],
  },
);

export const opencodeAcpRig = overAcp(
  opencodeRig,
  ['acp'],
  // By default it runs commands without asking, even in its plan mode.
  () => ({ OPENCODE_CONFIG_CONTENT: JSON.stringify({ permission: { edit: 'ask', bash: 'ask' } }) }),
  {
    // It retries the provider's errors without a word, and counts only the tokens of a turn's last request.
    inapplicable: [...HIDDEN, 'rate limit', 'server error'],
    countsTokens: false,
    usual: ['writing call', 'read-only call that tries to write', 'bad key'],
  },
);
