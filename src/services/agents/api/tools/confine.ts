import { lstatSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** Like `realpath`, for a path whose last parts need not exist yet. */
async function follow(path: string): Promise<string> {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry && dirname(path) !== path) return join(await follow(dirname(path)), basename(path));
  return realpath(path).catch((cause: unknown) => {
    // Writing through such a link would create its target, wherever that is.
    throw entry?.isSymbolicLink() ? new Error(`${basename(path)} is a link that leads nowhere.`) : cause;
  });
}

/** The real path of a file or folder of the checkout. Throws for any other, and for git's own files. */
export async function confine(checkout: string, path: string): Promise<string> {
  const root = await realpath(checkout);
  const real = await follow(resolve(root, path));
  const inside = relative(root, real);
  const parts = inside.split(sep);
  if (parts[0] === '..' || isAbsolute(inside)) throw new Error(`${path} is outside the checkout.`);
  // Some file systems ignore letter case, and dots or spaces at the end of a name.
  if (parts.some((part) => /^\.git[. ]*$/i.test(part))) throw new Error(`${path} belongs to git.`);
  return real;
}
