import { join } from 'node:path';
import { codexAgent } from '../../../../../src/services/agents/programs/codex.ts';
import { say, useTool } from '../../../support/model.ts';
import { installed, VERSIONS } from '../../../support/tools.ts';
import { writeHome } from './home.ts';

const config = (url) => `
model = "scripted"
model_provider = "scripted"
chatgpt_base_url = "${url}"
check_for_update_on_startup = false
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
[analytics]
enabled = false
[features]
plugins = false
apps = false
`;

const shell = (cmd) => useTool('exec_command', { cmd, login: false });

export const codexRig = {
  name: 'codex',
  version: VERSIONS.codex,
  agent: codexAgent,
  install: () => installed('codex'),
  async settings({ url, home, deny }) {
    writeHome(home, '.codex/config.toml', config(url));
    writeHome(
      home,
      '.codex/rules/user.rules',
      `prefix_rule(pattern=["touch"], decision="${deny ? 'forbidden' : 'allow'}")`,
    );
    return {
      type: 'codex',
      bin: (await installed('codex')).bin,
      env: { HOME: home, CODEX_HOME: join(home, '.codex'), SCRIPTED_KEY: 'dummy' },
    };
  },
  read: (path) => shell(`cat ${path}`),
  write(path, content) {
    const lines = content.trimEnd().replace(/^/gm, '+');
    return shell(`apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch\nPATCH`);
  },
  shell,
  answer: (value) => say(JSON.stringify(value)),
};
