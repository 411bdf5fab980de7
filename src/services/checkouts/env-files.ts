import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';

/** The variables of each env file that `copy` brings from the user's checkout. */
export function envFileVariables(root: string, copy: string[]): NodeJS.Dict<string>[] {
  const files = copy.filter((path) => /(^|\.)env(\.|rc$|$)/i.test(basename(path))).map((path) => join(root, path));
  return files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => parseEnv(readFileSync(file, 'utf8').trim()) as NodeJS.Dict<string>);
}
