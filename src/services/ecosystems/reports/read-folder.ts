import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { emptyInventory, type Inventory } from '../inventory.ts';
import type { CheckLocation } from '../location.ts';
import type { Results } from '../runner.ts';
import { readJunit } from './junit.ts';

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

/** For a runner that writes a JUnit report, and cannot be told to go on after a failure. */
export async function readJunitFolder(records: string, location: CheckLocation): Promise<Results> {
  const broken = [{ file: '', message: 'The runner ended before its report was complete.', unfinished: true }];
  const parse = (text: string): Promise<Inventory> =>
    readJunit([text], location).catch(() => ({ ...emptyInventory(), broken }));
  const { inventories } = await readFolder(records, parse);
  return { inventories, failuresSetExitCode: inventories.length > 0 };
}
