import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { injectedPath } from '../../../base/process/injected.ts';
import { filesNamed, MAKEFILES } from '../../source/tree.ts';
import { readFolder } from '../reports/read-folder.ts';
import { readRecords } from '../reports/records.ts';
import type { Runner, RunRequest } from '../runner.ts';

/** For the start of NODE_OPTIONS. */
export const WATCH_LOADS_OPTION = `--require ${JSON.stringify(injectedPath('services/ecosystems/node/injected/watch-loads.cjs'))} `;

async function replacesNodeOptions({ location: { directory, files }, command }: RunRequest): Promise<boolean> {
  const assigns = (text: string): boolean => /NODE_OPTIONS *:?=/.test(text);
  for (const path of ['package.json', ...MAKEFILES].flatMap((name) => filesNamed(files, name))) {
    if (assigns(await readFile(join(directory, path), 'utf8').catch(() => ''))) return true;
  }
  return assigns(command);
}

/** node:test, mocha, jest and vitest. They share one preloaded script, and each has a module in injected/runners. */
export const nodeRunners: Runner = {
  name: 'node',
  async attach(request) {
    const { watchFolder, records, location } = request;
    const preload = `--require ${JSON.stringify(join(watchFolder, 'node/injected/runners/preload.cjs'))} `;
    const shim = { program: 'node', nodeOptions: preload + WATCH_LOADS_OPTION };
    return {
      prepend: { NODE_OPTIONS: preload },
      shims: (await replacesNodeOptions(request)) ? [shim] : [],
      read: () => readFolder(records, (text) => readRecords(text, location)),
    };
  },
};
