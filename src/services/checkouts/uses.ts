// Reads what the watchers in Node and Python noted: one file for each process, with lines of `USER\tFILE`.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckLocation, pathIn } from '../ecosystems/location.ts';

/**
 * By each file that a run loaded or read, the files that did so. A user that starts with `~` may have done it through
 * other files. As a user, `*` is any test; as a file it is any file, which a test can reach by starting a program.
 */
export type Uses = Record<string, string[]>;

export const ANY = '*';

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function readProcess(text: string, location: CheckLocation): [user: string, file: string][] {
  return text.split('\n').flatMap((line): [string, string][] => {
    const [, mark = '', user = '', path] = /^(~?)(.*)\t(.+)$/.exec(line) ?? [];
    const [from, file] = [pathIn(location, user), pathIn(location, path ?? '')];
    const isOutside = /^\.\.\/|(^|\/)node_modules\//;
    if (!path || isOutside.test(file)) return [];
    const edge: [string, string] = [from && !isOutside.test(from) ? mark + from : ANY, file];
    if (file === ANY || location.files.has(file)) return [edge];
    // A file that git does not have may be built from any other. Python's own are versions and settings.
    const isBuilt = !/(^|\/)\.|\.py$|\0/.test(file) && isFile(join(location.directory, file));
    return isBuilt ? [edge, [file, ANY]] : [];
  });
}

/** `testFiles` are those in which the run's runners found tests. */
export function readUses(folder: string, location: CheckLocation, testFiles: ReadonlySet<string>): Uses {
  const users = new Map<string, Set<string>>();
  for (const name of readdirSync(folder)) {
    const edges = readProcess(readFileSync(join(folder, name), 'utf8'), location);
    const inTests = edges.map(([user]) => user.replace(/^~/, '')).filter((user) => testFiles.has(user));
    // What a linter or a compiler reads, no test uses.
    for (const [user, file] of edges.filter(
      ([user, file]) => (user !== ANY || inTests.length > 0) && user.replace(/^~/, '') !== file,
    ))
      users.set(file, (users.get(file) ?? new Set()).add(user));
    for (const file of inTests) users.set(file, users.get(file) ?? new Set());
  }
  return Object.fromEntries([...users].map(([file, all]) => [file, [...all].sort()]));
}
