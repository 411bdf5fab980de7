import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Inventory } from '../inventory.ts';
import type { Results } from '../runner.ts';

/** Reads each file that a watcher wrote as one run of its runner. */
export async function readFolder(
  records: string,
  parse: (text: string, name: string) => Inventory | Promise<Inventory>,
): Promise<Results> {
  const inventories: Inventory[] = [];
  for (const name of await readdir(records)) {
    inventories.push(await parse(await readFile(join(records, name), 'utf8'), name));
  }
  return { inventories };
}
