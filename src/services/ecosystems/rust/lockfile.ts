import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { filesNamed, type Tree } from '../../source/tree.ts';
import { isIgnored } from '../../workspace/git.ts';

/** Libraries often ignore Cargo.lock. Without the user's, each run would ask the registry and might get other versions. */
export async function ignoredCargoLocks(root: string, tree: Tree): Promise<string[]> {
  const locks = filesNamed(tree.files, 'Cargo.toml').map((manifest) => manifest.replace(/toml$/, 'lock'));
  const ignored: string[] = [];
  for (const lock of locks.filter((path) => !tree.files.has(path) && existsSync(join(root, path))))
    if (await isIgnored(root, lock)) ignored.push(lock);
  return ignored;
}
