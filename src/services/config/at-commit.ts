import { openTree } from '../source/tree.ts';
import type { Layer } from './load.ts';
import { parseConfig } from './parse.ts';

/** The name of a commit's hive.yaml, however it is spelt. */
export async function configFileAt(root: string, commit: string): Promise<string | undefined> {
  return [...(await openTree(root, commit)).files].find((name) => /^hive\.ya?ml$/i.test(name));
}

/** The hive.yaml that a commit holds: one layer, or none. */
export async function layerAt(root: string, commit: string): Promise<Layer[]> {
  const name = await configFileAt(root, commit);
  if (!name) return [];
  const source = `${name} in ${commit.slice(0, 8)}`;
  return [{ source, values: parseConfig(await (await openTree(root, commit)).read(name), source) }];
}
