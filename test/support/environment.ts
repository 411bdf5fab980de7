import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';

const SYSTEM_TOOLS =
  'sh bash env cat cp mv rm ln ls mkdir touch chmod grep sed awk tr cut head tail sort wc find xargs sleep date ' +
  'dirname basename readlink uname ps kill true false git npm npx';

/** A home and a PATH of their own, so that nothing under test sees the developer's agents, keys or settings. */
export function bareEnvironment(root, hostPath, tools = []) {
  const [bin, home, temp] = ['bin', 'home', 'tmp'].map((name) => join(root, name));
  for (const folder of [bin, home, temp]) mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const tool of [...SYSTEM_TOOLS.split(' '), ...tools]) {
    symlinkSync(which.sync(tool, { path: hostPath }), join(bin, tool));
  }
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Tester\nemail = tester@example.com\n');
  return {
    PATH: bin,
    HOME: home,
    TMPDIR: temp,
    NO_COLOR: '1',
    HIVE_TRUST: '1',
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
}
