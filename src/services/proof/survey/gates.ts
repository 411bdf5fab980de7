import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { followCommands } from '../../ecosystems/commands.ts';
import { isProductPath } from '../../source/names.ts';
import type { Tree } from '../../source/tree.ts';
import { importedBy } from './imports.ts';

const HIVE_SETTINGS = /^hive\.ya?ml$/i;

/** The scripts, and what they import from their own folder. Anything further away may be the code that they examine. */
async function withImports(tree: Tree, scripts: Set<string>): Promise<Set<string>> {
  const found = new Set(scripts);
  for (const path of found) {
    const beside = [...tree.files].filter((each) => each.startsWith(`${posix.dirname(path)}/`) && !isProductPath(each));
    for (const [each] of await importedBy(tree, path, beside)) found.add(each);
  }
  return found;
}

/** Those of the changed paths that decide how work is judged: hive.yaml, and what the workflows' commands run. */
export async function findGates(
  { base, candidate }: Record<'base' | 'candidate', Tree>,
  paths: string[],
  commands: string[],
): Promise<Map<string, 'hive_settings' | 'phase_script'>> {
  const [before, after] = await Promise.all([
    followCommands(base, commands, paths),
    followCommands(candidate, commands, paths),
  ]);
  const scripts = await withImports(base, before.files);
  const isRun = (path: string): boolean =>
    scripts.has(path) || !isDeepStrictEqual(before.scriptsByFile.get(path), after.scriptsByFile.get(path));
  const gates = paths.filter((path) => HIVE_SETTINGS.test(path) || isRun(path));
  return new Map(gates.map((path) => [path, HIVE_SETTINGS.test(path) ? 'hive_settings' : 'phase_script']));
}
