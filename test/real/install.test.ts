// Installs the committed HEAD as a user would, outside the checkout, and has it do its main job.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { hostEnvironment } from '../support/host.ts';
import { Project } from '../support/project.ts';
import { TASK } from '../support/samples.ts';
import { startTemporal } from './orchestration/engines/server.ts';
import { TemporalProject } from './orchestration/engines/temporal-project.ts';

const SOURCE = `git+${pathToFileURL(join(import.meta.dirname, '../..'))}`;

function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(hostEnvironment).filter(([name]) => !/^(npm_(?!config)|NODE_ENV)/.test(name)),
  );
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env, stdio: 'pipe' });
}

function install(source) {
  const prefix = mkdtempSync(join(tmpdir(), 'installed-'));
  npm(prefix, 'install', '--global', '--prefix', prefix, ...source(prefix));
  const bin = realpathSync(join(prefix, 'bin', 'hive'));
  expect(bin.startsWith(prefix)).toBe(true);
  return { prefix, bin };
}

async function expectItToWork(bin) {
  const project = new Project();
  expect((await project.start([TASK, '--json'], { bin }).ended).json.status).toBe('verified');
  expect(await project.start(['demo'], { bin }).ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('verified'),
  });
}

test('installed from a git URL, hive verifies a change and runs its demo', { timeout: 900_000 }, async () => {
  await expectItToWork(install(() => ['--install-links', SOURCE]).bin);
});

test('so it does from npm pack, and on Temporal after the command that it names', { timeout: 900_000 }, async () => {
  const { prefix, bin } = install((folder) => {
    npm(folder, 'pack', SOURCE);
    return readdirSync(folder).map((tarball) => `./${tarball}`);
  });
  await expectItToWork(bin);

  const server = await startTemporal();
  onTestFinished(() => server.stop());
  const team = new TemporalProject(server);
  const { code, stderr } = await team.start([TASK], { bin }).ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining('is not installed')]);
  npm(prefix, ...stderr.match(/npm (install --global .*)/)[1].split(' '), '--prefix', prefix);
  await team.startWorker([], team.clone(), bin);
  expect((await team.start([TASK, '--json'], { bin }).ended).json.status).toBe('verified');
});
