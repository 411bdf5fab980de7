import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../workspace/files.ts';

/** By path, a value that changes whenever the file does. */
export type FileStates = Record<string, string>;

export const FOLDER = 'folder';

/** No program can set the change time back, but it also moves when a package store links the file elsewhere. */
function stateOf(stat: Stats): string {
  return stat.isDirectory() ? FOLDER : `${stat.size} ${stat.nlink > 1 ? `linked ${stat.mtimeMs}` : stat.ctimeMs}`;
}

export function statesOf(directory: string, paths: string[]): FileStates {
  const manifest: FileStates = Object.create(null);
  function visit(path: string): void {
    const stat = lstatSync(join(directory, path), { throwIfNoEntry: false });
    if (!stat) return;
    manifest[path] = stateOf(stat);
    if (stat.isDirectory()) for (const name of readdirSync(join(directory, path))) visit(`${path}/${name}`);
  }
  for (const path of paths) visit(path.replace(/\/$/, ''));
  return manifest;
}

export function sizeOf(states: FileStates): number {
  return Object.values(states).reduce((sum, state) => sum + (Number.parseInt(state, 10) || 0), 0);
}

/** Whether all that the manifest lists is still as it was. Other files may have been added. */
export function isUnchanged(directory: string, manifest: FileStates): boolean {
  return Object.entries(manifest).every(([path, state]) => {
    const stat = lstatSync(join(directory, path), { throwIfNoEntry: false });
    return stat !== undefined && stateOf(stat) === state;
  });
}

/** Removes what was added since the manifest was taken. False if anything in it was changed or removed. */
export function restoreStates(directory: string, paths: string[], manifest: FileStates): boolean {
  const now = statesOf(directory, paths);
  if (Object.entries(manifest).some(([path, state]) => now[path] !== state)) return false;
  for (const path of Object.keys(now)) {
    if (!Object.hasOwn(manifest, path)) remove(join(directory, path));
  }
  return true;
}
