import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function withUserConfig(project, text) {
  const folder = process.platform === 'darwin' ? 'Library/Preferences/hive' : '.config/hive';
  mkdirSync(join(project.env.HOME, folder), { recursive: true });
  writeFileSync(join(project.env.HOME, folder, 'config.yaml'), text);
}

/** Puts a shell script on the project's PATH. */
export function withProgram(project, name, script) {
  // The name may be a link to a real program, which must not be written through.
  rmSync(join(project.env.PATH, name), { force: true });
  writeFileSync(join(project.env.PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}
