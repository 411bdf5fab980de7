import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { messageOf } from '../../../core/errors.ts';
import { emptyInventory, type Inventory } from '../inventory.ts';
import { filesNamed } from '../tree.ts';
import { readJunit } from './junit.ts';
import { readTap } from './tap.ts';
import type { CheckLocation, Watch } from './watch.ts';

async function filesUnder(directory: string, folder: string, depth: number): Promise<string[]> {
  if (depth === 0 || !existsSync(join(directory, folder))) return [];
  const found: string[] = [];
  for (const entry of await readdir(join(directory, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) found.push(path);
    else if (!['node_modules', '.git'].includes(entry.name))
      found.push(...(await filesUnder(directory, path, depth - 1)));
  }
  return found;
}

async function findByGlob({ directory }: CheckLocation, pattern: string): Promise<string[]> {
  const { default: picomatch } = await import('picomatch');
  const { base, glob, isGlob } = picomatch.scan(pattern);
  if (!isGlob) return existsSync(join(directory, pattern)) ? [pattern] : [];
  const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length;
  const matches = picomatch(pattern, { dot: true });
  return (await filesUnder(directory, base, depth)).filter((path) => matches(path));
}

function unreadable(message: string): Inventory {
  return { ...emptyInventory(), broken: [{ file: '', message }] };
}

async function readReports(site: CheckLocation, paths: string[]): Promise<Inventory[]> {
  if (paths.length === 0) return [];
  const texts: string[] = [];
  for (const path of paths) texts.push((await readFile(join(site.directory, path), 'utf8')).trimStart());
  const isXml = (text: string): boolean => text.startsWith('<');
  try {
    return await Promise.all([
      readJunit(texts.filter(isXml), site),
      ...texts.filter((text) => !isXml(text)).map(readTap),
    ]);
  } catch (error) {
    return [unreadable(`The test report cannot be read (${paths.join(', ')}): ${messageOf(error)}`)];
  }
}

/** A report that was committed, or left by an earlier run, says nothing about this one. */
async function removeAll({ directory }: CheckLocation, paths: string[]): Promise<void> {
  await Promise.all(paths.map((path) => rm(join(directory, path))));
}

export async function watchReport(site: CheckLocation, pattern: string): Promise<Watch> {
  await removeAll(site, await findByGlob(site, pattern));
  return {
    env: {},
    async collect() {
      const parts = await readReports(site, await findByGlob(site, pattern));
      if (parts.length === 0) parts.push(unreadable(`The check wrote no report at ${pattern}.`));
      return { parts, failuresSetExitCode: true };
    },
  };
}

/** Maven writes a report for each test class without being asked. */
export async function watchSurefire(site: CheckLocation): Promise<() => Promise<Inventory[]>> {
  const folders = filesNamed(site.files, 'pom.xml').flatMap((pom) =>
    ['surefire', 'failsafe'].map((plugin) => posix.join(posix.dirname(pom), 'target', `${plugin}-reports`)),
  );
  async function find(): Promise<string[]> {
    const files = await Promise.all(folders.map((folder) => filesUnder(site.directory, folder, 1)));
    return files.flat().filter((path) => /\/TEST-[^/]*\.xml$/.test(path));
  }
  await removeAll(site, await find());
  return async () => readReports(site, await find());
}
