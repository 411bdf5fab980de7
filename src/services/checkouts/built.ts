// Keeps a copy of what `setup` built. A check that builds it again then does not call for another setup.
import { constants, cpSync, existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { remove } from '../workspace/files.ts';
import { notesOf } from '../workspace/records.ts';
import { DEPENDENCY_FOLDER } from './inputs.ts';
import { type FileStates, restoreStates, sizeOf, statesOf } from './products.ts';
import { type Stamp, writeStamp } from './stamp.ts';

/** Copying more than this for each run may take longer than the setup. */
const MOST = { files: 5000, bytes: 100_000_000 };
const COPY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };

function copiesOf(checkout: string): string {
  return join(notesOf(checkout), 'built');
}

function builtAmong(products: string[]): string[] {
  return products.filter((path) => !DEPENDENCY_FOLDER.test(path)).map((path) => path.replace(/\/$/, ''));
}

export function keepBuilt(checkout: string, products: string[]): void {
  const built = builtAmong(products);
  const states = statesOf(checkout, built);
  remove(copiesOf(checkout));
  if (Object.keys(states).length > MOST.files || sizeOf(states) > MOST.bytes) return;
  try {
    for (const path of built) cpSync(join(checkout, path), join(copiesOf(checkout), path), COPY);
  } catch {
    // A socket or an unreadable file cannot be copied. Without a copy, the setup runs again.
    remove(copiesOf(checkout));
  }
}

/** Makes the setup's products as it left them. False if that needs another setup. */
export function restoreProducts(checkout: string, stamp: Stamp): boolean {
  if (restoreStates(checkout, stamp.products, stamp.manifest)) return true;
  const built = builtAmong(stamp.products);
  // Confined code may have made a folder a link that leads out of the checkout.
  const isInPlace = (folder: string): boolean =>
    existsSync(join(checkout, folder)) && realpathSync(join(checkout, folder)) === join(realpathSync(checkout), folder);
  if (!existsSync(copiesOf(checkout)) || !built.map((path) => dirname(path)).every(isInPlace)) return false;
  for (const path of built) {
    remove(join(checkout, path));
    cpSync(join(copiesOf(checkout), path), join(checkout, path), COPY);
  }
  const manifest: FileStates = { ...stamp.manifest, ...statesOf(checkout, built) };
  writeStamp(checkout, { ...stamp, manifest });
  return restoreStates(checkout, stamp.products, manifest);
}
