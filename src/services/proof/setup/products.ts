import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../../workspace/files.ts';

/** By path, a value that changes whenever the file does. */
export type Manifest = Record<string, string>;

export const FOLDER = 'folder';

export function takeManifest(directory: string, paths: string[]): Manifest {
  const manifest: Manifest = Object.create(null);
  function visit(path: string): void {
    const stat = lstatSync(join(directory, path), { throwIfNoEntry: false });
    if (!stat) return;
    // No program can set the change time back, but it also moves when a package store links the file elsewhere.
    manifest[path] = stat.isDirectory() ? FOLDER : `${stat.size} ${stat.nlink > 1 ? stat.mtimeMs : stat.ctimeMs}`;
    if (stat.isDirectory()) for (const name of readdirSync(join(directory, path))) visit(`${path}/${name}`);
  }
  for (const path of paths) visit(path.replace(/\/$/, ''));
  return manifest;
}

/** Removes what was added since the manifest was taken. False if anything in it was changed or removed. */
export function restoreToManifest(directory: string, paths: string[], manifest: Manifest): boolean {
  const now = takeManifest(directory, paths);
  if (Object.entries(manifest).some(([path, state]) => now[path] !== state)) return false;
  for (const path of Object.keys(now)) {
    if (!Object.hasOwn(manifest, path)) remove(join(directory, path));
  }
  return true;
}
