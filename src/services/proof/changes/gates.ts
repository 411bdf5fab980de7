import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TestChange } from '../../../core/schemas/evidence.ts';
import { followCommands, isProductPath, type Named } from '../../ecosystems/commands.ts';
import { type Change, pathsOf } from '../../source/diff.ts';
import type { Tree } from '../../source/tree.ts';

const HIVE_CONFIG = /^hive\.ya?ml$/i;
const JS_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']+)/g;
const PYTHON_IMPORT = /^\s*(?:from|import)\s+\.?([\w.]+)/gm;
const JS_ENDINGS = ['', '.js', '.cjs', '.mjs', '.ts', '.json', '/index.js', '/index.ts'];

function importsOf(path: string, text: string): string[] {
  const names = path.endsWith('.py')
    ? [...text.matchAll(PYTHON_IMPORT)].map(([, name = '']) => `${name.replaceAll('.', '/')}.py`)
    : [...text.matchAll(JS_IMPORT)].flatMap(([, name]) => JS_ENDINGS.map((ending) => name + ending));
  return names.map((name) => posix.join(posix.dirname(path), name));
}

/** The scripts, and what they import from their own folder. Anything further away may be the code that they examine. */
async function withImports(tree: Tree, scripts: Set<string>): Promise<Set<string>> {
  const found = new Set(scripts);
  for (const path of found) {
    const folder = `${posix.dirname(path)}/`;
    for (const each of importsOf(path, await tree.read(path))) {
      if (each.startsWith(folder) && tree.files.has(each) && !isProductPath(each)) found.add(each);
    }
  }
  return found;
}

function runsDifferently(path: string, before: Named, after: Named): boolean {
  return !isDeepStrictEqual(before.scriptsByFile.get(path), after.scriptsByFile.get(path));
}

/** The changed files that decide how work is judged: hive.yaml, and what the workflows' commands run. */
export async function findGateChanges(
  base: Tree,
  candidate: Tree,
  changes: Change[],
  commands: string[],
): Promise<TestChange[]> {
  const paths = [...new Set(changes.flatMap(pathsOf))];
  const [before, after] = await Promise.all([
    followCommands(base, commands, paths),
    followCommands(candidate, commands, paths),
  ]);
  const scripts = await withImports(base, before.files);
  return paths.flatMap((file) => {
    if (HIVE_CONFIG.test(file))
      return [{ file, message: 'This file was changed. It sets how Hive judges later work.' }];
    if (!scripts.has(file) && !runsDifferently(file, before, after)) return [];
    return [{ file, message: 'This file was changed. A phase of a workflow runs it to judge work.' }];
  });
}
