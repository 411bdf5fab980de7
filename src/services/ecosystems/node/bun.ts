import { join } from 'node:path';
import { emptyInventory, type Inventory } from '../inventory.ts';
import type { CheckLocation } from '../location.ts';
import { readBunReport } from '../reports/junit.ts';
import { readFolder } from '../reports/read-folder.ts';
import type { Runner } from '../runner.ts';

function readRecord(text: string, location: CheckLocation): Inventory | Promise<Inventory> {
  const [folder = '', ...lines] = text.split('\n');
  const xml = lines.join('\n').trim();
  // Bun writes no report if it finds no tests, or if the code under test exits.
  return xml ? readBunReport(xml, folder, location) : emptyInventory();
}

export const bun: Runner = {
  name: 'bun',
  attach: ({ watchFolder, records, location }) => ({
    shims: [{ program: 'bun', testWrapper: join(watchFolder, 'node/injected/runners/bun.cjs') }],
    async read() {
      const { inventories } = await readFolder(records, (text) => readRecord(text, location));
      return { inventories, failuresSetExitCode: inventories.length > 0 };
    },
  }),
};
