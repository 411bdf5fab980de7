import { posix } from 'node:path';
import { isTestPath } from '../../source/names.ts';
import { filesNamed, type Tree } from '../../source/tree.ts';
import { type PackageJson, parsePackageJson } from './package-json.ts';

export interface NodePackage {
  folder: string;
  manifest: PackageJson;
}

/** The repository's own packages, without those that are tests' fixtures. */
export async function nodePackagesOf(tree: Tree): Promise<NodePackage[]> {
  const packages: NodePackage[] = [];
  for (const path of filesNamed(tree.files, 'package.json')) {
    const isOwn = !isTestPath(path) && !path.includes('node_modules/');
    const manifest = isOwn ? parsePackageJson(await tree.read(path)) : undefined;
    if (manifest) packages.push({ folder: posix.dirname(path), manifest });
  }
  return packages;
}

/** By name, the folder or tarball in the repository that a `file:` dependency is installed from. */
export function fileDependenciesOf(packages: NodePackage[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const { folder, manifest } of packages) {
    const { dependencies, devDependencies, optionalDependencies } = manifest;
    for (const [name, source] of Object.entries({ ...dependencies, ...devDependencies, ...optionalDependencies })) {
      const path = posix.join(folder, source.replace(/^file:/, '')).replace(/\/$/, '');
      if (/^(file:(?![/~])|\.\.?\/)/.test(source) && !path.startsWith('..')) found.set(name, path);
    }
  }
  return found;
}
