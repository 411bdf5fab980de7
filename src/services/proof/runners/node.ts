import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WATCH_LOADS_OPTION } from '../environment/loads.ts';
import { filesNamed, MAKEFILES } from '../tree.ts';
import { readRecords } from './formats/records.ts';
import { readFolder } from './read-folder.ts';
import type { Runner, RunRequest } from './runner.ts';

async function replacesNodeOptions({ location: { directory, files }, command }: RunRequest): Promise<boolean> {
  const assigns = (text: string): boolean => /NODE_OPTIONS *:?=/.test(text);
  for (const path of ['package.json', ...MAKEFILES].flatMap((name) => filesNamed(files, name))) {
    if (assigns(await readFile(join(directory, path), 'utf8').catch(() => ''))) return true;
  }
  return assigns(command);
}

/** node:test, mocha, jest and vitest. They share one preloaded script, and each has a module in injected/node. */
export const node: Runner = {
  name: 'node',
  async attach(request) {
    const { probes, records, location } = request;
    const preload = `--require ${JSON.stringify(join(probes, 'node', 'preload.cjs'))} `;
    const shim = { program: 'node', nodeOptions: preload + WATCH_LOADS_OPTION };
    return {
      prepend: { NODE_OPTIONS: preload },
      shims: (await replacesNodeOptions(request)) ? [shim] : [],
      read: () => readFolder(records, (text) => readRecords(text, location)),
    };
  },
};
