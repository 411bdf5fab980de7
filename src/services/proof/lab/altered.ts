import { existsSync, lstatSync, readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deleteIfKilled } from '../../../base/process/watchdog.ts';
import { digest } from '../../../base/text/digest.ts';

let lastModified = 0;

/** Code that ran in the checkout may have removed the file, or made it a link that leads out of the sandbox. */
function isIntact(file: string): boolean {
  return existsSync(file) && realpathSync(file) === file && lstatSync(file).isFile() && lstatSync(file).nlink === 1;
}

function write(file: string, content: string | Buffer): void {
  writeFileSync(file, content);
  if (!file.endsWith('.py')) return;
  // Python takes two versions of one size from the same second for the same.
  lastModified = Math.max(Date.now() / 1000, lastModified) + 1;
  utimesSync(file, lastModified, lastModified);
}

/** Gives files of a checkout other texts during `work`. Undefined if one of them is no longer a plain file. */
export async function withAltered<Result>(
  directory: string,
  texts: Map<string, string>,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const files = [...texts].map(([path, text]) => ({ path: join(directory, path), text }));
  if (!files.every(({ path }) => isIntact(path))) return undefined;
  const originals = files.map(({ path }) => ({ path, content: readFileSync(path) }));
  const spare = deleteIfKilled(files.map(({ path, text }) => ({ path, digest: digest(text) })));
  try {
    for (const { path, text } of files) write(path, text);
    return await work();
  } finally {
    for (const { path, content } of originals) if (isIntact(path)) write(path, content);
    spare();
  }
}
