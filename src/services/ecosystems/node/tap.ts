import type { Inventory } from '../inventory.ts';
import { type CheckLocation, pathIn } from '../location.ts';
import { readFolder } from '../reports/read-folder.ts';
import { readTapOfFile } from '../reports/tap.ts';
import type { Runner } from '../runner.ts';

function readRecord(text: string, location: CheckLocation): Promise<Inventory> {
  const [entry = '', ...lines] = text.split('\n');
  return readTapOfFile(lines.join('\n'), pathIn(location, entry));
}

/** node-tap, and test files that print TAP by themselves. The preloaded script of `node` copies what they print. */
export const tap: Runner = {
  name: 'tap',
  attach: ({ records, location }) => ({
    async read() {
      const { inventories } = await readFolder(records, (text) => readRecord(text, location));
      return { inventories, failuresSetExitCode: inventories.length > 0 };
    },
  }),
};
