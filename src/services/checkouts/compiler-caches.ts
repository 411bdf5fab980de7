// What compilers left in a checkout for checks, as far as it cannot outlive its inputs.

import { join, posix } from 'node:path';
import { pruneBytecode } from '../ecosystems/python/bytecode.ts';
import { filesNamed, type Tree } from '../source/tree.ts';
import { listIfPresent, readIfPresent } from '../workspace/files.ts';

const CRATE_NAME = /^\[package\][^[]*?^name\s*=\s*["']([\w-]+)/m;
/** The programs beside these folders are left out, since Cargo does not remove one whose source is gone. */
const CARGO_FOLDERS = ['deps', '.fingerprint', 'incremental'];

function cargoCaches(checkout: string, tree: Tree): string[] {
  const manifests = filesNamed(tree.files, 'Cargo.toml');
  const inside = (folder: string): string[] => listIfPresent(join(checkout, folder)).map((name) => `${folder}/${name}`);
  const targets = manifests.map((manifest) => posix.join(posix.dirname(manifest), 'target'));
  const profiles = targets.flatMap(inside).filter((folder) => inside(folder).includes(`${folder}/.fingerprint`));
  if (profiles.length === 0) return [];
  const crates = manifests.map((manifest) => CRATE_NAME.exec(readIfPresent(join(checkout, manifest)) ?? '')?.[1]);
  // The folder of a build script keeps files that the script no longer writes.
  const isDependency = (folder: string): boolean => !crates.includes(posix.basename(folder).replace(/-\w+$/, ''));
  return [
    ...targets.flatMap((target) => [`${target}/CACHEDIR.TAG`, `${target}/.rustc_info.json`]),
    ...profiles.flatMap((profile) => CARGO_FOLDERS.map((name) => `${profile}/${name}`)),
    ...profiles.flatMap((profile) => inside(`${profile}/build`).filter(isDependency)),
  ];
}

/** Only that of a type check. After a build, it would keep tsc from writing again the output that Hive has removed. */
function tscCaches(checkout: string, tree: Tree): string[] {
  return [...tree.files]
    .filter((path) => /(^|\/)tsconfig[\w.-]*\.json$/.test(path))
    .map((path) => path.replace(/json$/, 'tsbuildinfo'))
    .filter((path) => readIfPresent(join(checkout, path))?.includes('"affectedFilesPendingEmit"'));
}

/** Paths in the checkout. */
export function compilerCaches(checkout: string, tree: Tree): string[] {
  return [...cargoCaches(checkout, tree), ...tscCaches(checkout, tree), ...pruneBytecode(checkout, tree)];
}
