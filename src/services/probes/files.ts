// Puts a probe's files into a checkout. Hive writes them with the user's rights, so no path may lead out of it.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { GivenTest } from '../../core/schemas/finding.ts';

const MAX_NAME_BYTES = 255;
const MAX_PATH_CHARACTERS = 500;

export function isProbePath(path: string): boolean {
  const isPlain = (name: string): boolean =>
    !/^(|\.|\.\.|\.git)$|[\0\\]/i.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;
  return path.length <= MAX_PATH_CHARACTERS && path.split('/').every(isPlain);
}

function isFree(directory: string, path: string): boolean {
  const names = path.split('/');
  return names.every((_, index) => {
    const entry = lstatSync(join(directory, ...names.slice(0, index + 1)), { throwIfNoEntry: false });
    return !entry || entry.isDirectory() === index < names.length - 1;
  });
}

/** Returns the path of a file that has no place there, as when a link is in its way. */
export function placeFiles(directory: string, files: GivenTest[]): string | undefined {
  for (const { path, content } of files) {
    if (!isProbePath(path) || !isFree(directory, path)) return path;
    const file = join(directory, path);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    writeFileSync(file, content, { flag: 'wx', mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
  return undefined;
}
