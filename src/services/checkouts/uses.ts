// Reads what the watchers in Node and Python noted: one file for each process, with lines of `USER\tFILE`.
// Paths are absolute. A file that starts with `!` is a command that the process started, or a socket that it connected to.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckLocation, pathIn } from '../ecosystems/location.ts';

/**
 * By each file that a run loaded or read, the files that did so. A user that starts with `~` may have done it through
 * other files. As a user, `*` is any test; as a file it is any file, which a test can reach by starting a program.
 * A folder that was listed ends in `/`. A program that is no test has itself as a user.
 */
export type Uses = Record<string, string[]>;

export const ANY = '*';
/** Stands among the files of a run that started a browser, in which Hive cannot see what runs. */
export const BROWSER = '<browser>';
/** The same for a container or another machine. */
export const REMOTE = '<remote>';
/** The programs that run code there, as a part of a pattern. */
export const REMOTE_PROGRAMS = 'docker|podman|kubectl|ssh';
/** The arguments, programs and sockets with which tests control each. */
const UNSEEN = new Map([
  [BROWSER, /--remote-debugging-p|--?headless\b|-(juggler|inspector)-pipe|(chrome|gecko|edge|safari)driver/],
  [REMOTE, new RegExp(String.raw`[!\s/](${REMOTE_PROGRAMS})(\s|\.sock|-compose\s)`)],
]);
/** Starts the names of the files that calls.ts reads. */
export const CALLS = 'calls-';
const OUTSIDE = /^\.\.(\/|$)|(^|\/)node_modules\//;

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

type Use = [user: string, file: string];

function usesOfLine(line: string, location: CheckLocation): Use[] {
  const [, mark = '', from = '', path = ''] = /^(~?)(.*)\t(.+)$/.exec(line) ?? [];
  if (path.startsWith('!'))
    return [...UNSEEN].flatMap(([place, sign]): Use[] => (sign.test(path) ? [[ANY, place]] : []));
  const [by, file] = [pathIn(location, from), pathIn(location, path)];
  if (!path || OUTSIDE.test(file)) return [];
  const user = by && !OUTSIDE.test(by) ? mark + by : ANY;
  // Every runner lists folders to find its tests.
  if (path.endsWith('/')) return user === ANY ? [] : [[user, `${file || '.'}/`]];
  if (file === ANY || location.files.has(file)) return [[user, file]];
  // A file that git does not have may be built from any other. Python's own are versions and settings.
  const isBuilt = !/(^|\/)\.|\.py$|\0/.test(file) && isFile(join(location.directory, file));
  return isBuilt
    ? [
        [user, file],
        [file, ANY],
      ]
    : [];
}

/** `testFiles` are those in which the run's runners found tests. `known` are uses that a build tool told of. */
export function readUses(folder: string, location: CheckLocation, testFiles: ReadonlySet<string>, known: Use[]): Uses {
  const users = new Map<string, Set<string>>();
  // Programs that tests start mostly load the same files.
  const byLine = new Map<string, Use[]>();
  const usesOf = (line: string): Use[] =>
    byLine.get(line) ?? byLine.set(line, usesOfLine(line, location)).get(line) ?? [];
  const ofProcesses = readdirSync(folder)
    .filter((name) => !name.startsWith(CALLS))
    .map((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .map((lines) => lines.flatMap(usesOf));
  for (const edges of [...ofProcesses, known]) {
    const inTests = edges.map(([user]) => user.replace(/^~/, '')).filter((user) => testFiles.has(user));
    // What a linter or a compiler reads, no test uses.
    for (const [user, file] of edges.filter(
      ([user, file]) =>
        (user !== ANY || UNSEEN.has(file) || inTests.length > 0) &&
        (user.replace(/^~/, '') !== file || (!testFiles.has(file) && !file.endsWith('.py'))),
    ))
      users.set(file, (users.get(file) ?? new Set()).add(user));
    for (const file of inTests) users.set(file, users.get(file) ?? new Set());
  }
  return Object.fromEntries([...users].map(([file, all]) => [file, [...all].sort()]));
}
