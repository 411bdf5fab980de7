import { readFile, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf } from '../../../core/errors.ts';
import { emptyInventory, type Inventory } from '../inventory.ts';
import type { CheckLocation } from '../location.ts';
import type { Watch } from '../runner.ts';
import { readJunit } from './junit.ts';
import { readTap } from './tap.ts';

async function findReports({ directory }: CheckLocation, patterns: string[]): Promise<string[]> {
  if (patterns.length === 0) return [];
  const { glob } = await import('tinyglobby');
  // A pattern that names node_modules means it; any other must not delete the reports that packages ship.
  const ignore = ['node_modules', '.git']
    .filter((name) => !patterns.join().includes(name))
    .map((name) => `**/${name}/**`);
  const options = { cwd: directory, dot: true, expandDirectories: false, followSymbolicLinks: false, ignore };
  return (await glob(patterns, options)).sort();
}

function unreadable(message: string): Inventory {
  return { ...emptyInventory(), broken: [{ file: '', message }] };
}

async function readReports(location: CheckLocation, paths: string[]): Promise<Inventory[]> {
  if (paths.length === 0) return [];
  const texts: string[] = [];
  for (const path of paths) texts.push((await readFile(resolve(location.directory, path), 'utf8')).trimStart());
  const isXml = (text: string): boolean => text.startsWith('<');
  try {
    return await Promise.all([
      readJunit(texts.filter(isXml), location),
      ...texts.filter((text) => !isXml(text)).map(readTap),
    ]);
  } catch (error) {
    return [unreadable(`The test report cannot be read (${paths.join(', ')}): ${messageOf(error)}`)];
  }
}

/** Deletes the matching files, which say nothing about the coming run, and returns a reader of the new ones. */
export async function watchReportFiles(
  location: CheckLocation,
  patterns: string[],
): Promise<() => Promise<Inventory[]>> {
  await Promise.all((await findReports(location, patterns)).map((path) => rm(resolve(location.directory, path))));
  return async () => readReports(location, await findReports(location, patterns));
}

/** For a check that names its `report`, which is then read in place of the runners. */
export async function watchReport(location: CheckLocation, pattern: string): Promise<Watch> {
  const readNew = await watchReportFiles(location, [pattern]);
  return {
    env: {},
    async read() {
      const inventories = await readNew();
      if (inventories.length === 0) inventories.push(unreadable(`The check wrote no report at ${pattern}.`));
      return { inventories, failuresSetExitCode: true };
    },
  };
}
