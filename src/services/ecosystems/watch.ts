import { chmodSync, copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shell-quote';
import which from 'which';
import { injectedPath } from '../../base/process/injected.ts';
import type { RunRequest, Shim, Watch, Watcher, WatchSettings } from './runner.ts';
import { ECOSYSTEMS } from './table.ts';

function writeShim(
  watchFolder: string,
  { program, testWrapper, testWord = ' test ', nodeOptions }: Shim,
  path = '',
): void {
  const original = which.sync(program, { nothrow: true, path });
  if (!original) return;
  const variables = {
    program: original,
    original_path: path,
    node: process.execPath,
    test_wrapper: testWrapper,
    test_word: testWord,
    node_options: nodeOptions,
  };
  const lines = Object.entries(variables).map(([name, value = '']) => `${name}=${quote([value])}\n`);
  const file = join(watchFolder, 'bin', program);
  writeFileSync(`${file}.env`, lines.join(''));
  copyFileSync(join(watchFolder, 'injected/runners/shim.sh'), file);
  chmodSync(file, 0o755);
}

/** Sets up the environment in which the known runners tell of each test, however deep in a script they are started. */
export async function watchRunners(
  scratch: string,
  request: Omit<RunRequest, 'watchFolder' | 'records'>,
): Promise<Watch> {
  const { env, location, command, ...orders } = request;
  // The watchers are copied because they find their settings and records beside themselves.
  const watchFolder = mkdtempSync(join(scratch, 'watchFolder-'));
  for (const folder of ['.', ...ECOSYSTEMS.map(({ name }) => name)]) {
    const path = `${folder}/injected/runners` as const;
    const source = injectedPath(`services/ecosystems/${path}`);
    if (existsSync(source)) cpSync(source, join(watchFolder, path), { recursive: true });
  }
  mkdirSync(join(watchFolder, 'bin'));
  const added: Record<string, string> = { PATH: join(watchFolder, 'bin') + delimiter };
  const attached: Watcher[] = [];
  for (const runner of ECOSYSTEMS.flatMap(({ runners }) => runners)) {
    const records = join(watchFolder, 'records', runner.name);
    mkdirSync(records, { recursive: true });
    const watcher = await runner.attach({ ...request, watchFolder, records });
    for (const [name, text] of Object.entries(watcher.prepend ?? {})) added[name] = text + (added[name] ?? '');
    for (const shim of watcher.shims ?? []) writeShim(watchFolder, shim, env.PATH);
    attached.push(watcher);
  }
  const settings: WatchSettings = { added, ...orders };
  writeFileSync(join(watchFolder, 'settings.json'), JSON.stringify(settings));
  const variables = Object.entries(added).map(([name, text]) => [name, text + (env[name] ?? '')]);
  return {
    env: { ...Object.fromEntries(variables), NODE_TEST_CONTEXT: undefined },
    addedArguments: attached.flatMap(({ addedArguments = [] }) => addedArguments),
    async read() {
      const results = await Promise.all(attached.map((watcher) => watcher.read()));
      return {
        inventories: results.flatMap(({ inventories }) => inventories),
        members: results.flatMap(({ members = [] }) => members),
        failuresSetExitCode: !orders.continueAfterFailures || results.some((each) => each.failuresSetExitCode),
        selectsFiles:
          results.some((each) => each.selectsFiles) || existsSync(join(watchFolder, 'records', 'selects-files')),
        isolatesFiles:
          results.every((each) => each.isolatesFiles !== false) &&
          !existsSync(join(watchFolder, 'records', 'shares-process')),
      };
    },
  };
}
