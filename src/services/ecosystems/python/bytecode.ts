import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Tree } from '../../source/tree.ts';
import { remove } from '../../workspace/files.ts';

/** These can turn the compiler's warnings into errors, which bytecode that is already there would hide. */
const SETTINGS = /(^|\/)(pyproject\.toml|setup\.cfg|\.?(tox|pytest)\.(ini|toml)|conftest\.py|Makefile|hive\.yaml)$/;

/** No program can set the change time back. A link's time says nothing of its target's. */
function changedAt(path: string): number | undefined {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  return stat?.isFile() ? stat.ctimeMs : undefined;
}

/**
 * Removes the bytecode that is not newer than its source, and returns the folders that hold the rest. Python's own test
 * is not enough: it takes two versions of one size from the same second for the same.
 */
export function pruneBytecode(checkout: string, { files }: Tree): string[] {
  const sources = [...files].filter((path) => path.endsWith('.py'));
  const folders = [...new Set(sources.map((path) => posix.join(posix.dirname(path), '__pycache__')))].filter((folder) =>
    lstatSync(join(checkout, folder), { throwIfNoEntry: false })?.isDirectory(),
  );
  if (folders.length === 0) return [];
  const settings = [...files].filter((path) => SETTINGS.test(path));
  const settingsAt = Math.max(0, ...settings.map((path) => changedAt(join(checkout, path)) ?? 0));
  for (const folder of folders) {
    for (const name of readdirSync(join(checkout, folder))) {
      const source = posix.join(folder, '..', name.replace(/\.[a-z]+-?\d+(-pytest-[\w.]+|\.opt-\d)?\.pyc$/, '.py'));
      const sourceAt = name.endsWith('.pyc') && files.has(source) ? changedAt(join(checkout, source)) : undefined;
      const isFresh = sourceAt && (changedAt(join(checkout, folder, name)) ?? 0) > Math.max(sourceAt, settingsAt);
      if (!isFresh && !files.has(`${folder}/${name}`)) remove(join(checkout, folder, name));
    }
  }
  return folders;
}
