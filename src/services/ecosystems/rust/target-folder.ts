import { homedir } from 'node:os';
import { isAbsolute, join, posix } from 'node:path';
import { parseToml, valueAt } from '../../source/tables.ts';
import { filesNamed, type Tree } from '../../source/tree.ts';
import { listIfPresent, readIfPresent } from '../../workspace/files.ts';
import { foldersOf } from '../folders.ts';

/** The programs beside these folders are left out, since Cargo does not remove one whose source is gone. */
const CARGO_FOLDERS = ['deps', '.fingerprint', 'incremental'];

export async function cargoCaches(checkout: string, tree: Tree): Promise<string[]> {
  const manifests = filesNamed(tree.files, 'Cargo.toml');
  const inside = (folder: string): string[] => listIfPresent(join(checkout, folder)).map((name) => `${folder}/${name}`);
  const targets = manifests.map((manifest) => posix.join(posix.dirname(manifest), 'target'));
  const profiles = targets.flatMap(inside).filter((folder) => inside(folder).includes(`${folder}/.fingerprint`));
  if (profiles.length === 0) return [];
  const crates = await Promise.all(
    manifests.map(async (path) => valueAt(await parseToml(await tree.read(path)), 'package.name')),
  );
  // The folder of a build script keeps files that the script no longer writes.
  const isDependency = (folder: string): boolean => !crates.includes(posix.basename(folder).replace(/-\w+$/, ''));
  return [
    ...targets.flatMap((target) => [`${target}/CACHEDIR.TAG`, `${target}/.rustc_info.json`]),
    ...profiles.flatMap((profile) => CARGO_FOLDERS.map((name) => `${profile}/${name}`)),
    ...profiles.flatMap((profile) => inside(`${profile}/build`).filter(isDependency)),
  ];
}

/** Cargo goes by the times of files, so in a shared folder it would take one checkout's build for another's. */
export function cargoVariables(checkout: string): Record<string, string> {
  const { CARGO_TARGET_DIR = '', CARGO_BUILD_TARGET_DIR = '', CARGO_HOME = join(homedir(), '.cargo') } = process.env;
  const settings = ['config.toml', 'config'].map((name) => readIfPresent(join(CARGO_HOME, name)) ?? '');
  const isShared =
    [CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR].some((folder) => isAbsolute(folder)) ||
    settings.some((text) => /^\s*(build\.)?target-dir\s*=/m.test(text));
  return isShared ? { CARGO_TARGET_DIR: join(foldersOf(checkout).all, 'cargo-target') } : {};
}
