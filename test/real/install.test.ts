// Installs the committed HEAD as a user would, outside the checkout, and has it do its main job.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { hostEnvironment } from '../support/host.ts';
import { Project } from '../support/project.ts';
import { TASK } from '../support/samples.ts';

const SOURCE = `git+${pathToFileURL(join(import.meta.dirname, '../..'))}`;

function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(hostEnvironment).filter(([name]) => !/^(npm_(?!config)|NODE_ENV)/.test(name)),
  );
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env, stdio: 'pipe' });
}

test.each([
  ['a git URL', () => ['--install-links', SOURCE]],
  [
    'npm pack',
    (folder) => {
      npm(folder, 'pack', SOURCE);
      return readdirSync(folder).map((tarball) => `./${tarball}`);
    },
  ],
])('installed from %s, hive verifies a change and runs its demo', { timeout: 900_000 }, async (_, source) => {
  const prefix = mkdtempSync(join(tmpdir(), 'installed-'));
  npm(prefix, 'install', '--global', '--prefix', prefix, ...source(prefix));
  const bin = realpathSync(join(prefix, 'bin', 'hive'));
  const project = new Project();
  expect(bin.startsWith(prefix)).toBe(true);
  expect((await project.start([TASK, '--json'], { bin }).ended).json.status).toBe('verified');
  expect(await project.start(['demo'], { bin }).ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('verified'),
  });
});
