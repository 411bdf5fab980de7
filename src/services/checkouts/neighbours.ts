import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { nodePackagesOf } from '../ecosystems/node/packages.ts';
import type { Tree } from '../source/tree.ts';
import { CHECKOUT_NAME } from '../workspace/records.ts';

/** Makes a dependency such as `file:../shared` lead from the checkout to the folder beside the user's repository. */
export async function linkNeighbours(checkout: string, root: string, tree: Tree): Promise<void> {
  for (const { folder, manifest } of await nodePackagesOf(tree)) {
    const { dependencies, devDependencies, optionalDependencies } = manifest;
    for (const source of Object.values({ ...dependencies, ...devDependencies, ...optionalDependencies })) {
      const path = /^(?:file:|link:)?(\.\.\/.*)/.exec(source)?.[1];
      const [top, name = '..'] = path ? posix.join(folder, path).split('/') : [];
      // The link lies among Hive's own folders, and must not take the name of one.
      if (top !== '..' || /^(\.\.|scratch|)$|\.notes$/.test(name) || CHECKOUT_NAME.test(name)) continue;
      const [target, link] = [join(root, '..', name), join(checkout, '..', name)];
      if (!existsSync(target) || target === root) continue;
      await symlink(target, link, 'junction').catch((error: NodeJS.ErrnoException) => {
        // All checkouts share the link.
        if (error.code !== 'EEXIST') throw error;
      });
    }
  }
}
