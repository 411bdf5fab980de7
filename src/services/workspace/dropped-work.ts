// Tells uncommitted work that an executor threw away from work that it revised or moved.

import { distance } from 'fastest-levenshtein';
import { fields, git, tryGit } from './git.ts';

const COMPARED_CHARACTERS = 200;
const MIN_START_CHARACTERS = 10;

async function changedPaths(root: string, from: string, to: string, ...options: string[]): Promise<string[]> {
  return fields(await git(root, ['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules', ...options, from, to]));
}

/** A file's lines without their spaces, which formatters change. One that holds no word is empty. */
async function linesOf(root: string, tree: string, path: string): Promise<string[]> {
  const { stdout } = await tryGit(root, ['cat-file', 'blob', `${tree}:${path}`]);
  return stdout.split('\n').map((line) => (/[\p{L}\p{N}]/u.test(line) ? line.replace(/\s/g, '') : ''));
}

function isRevisionOf(line: string, earlier: string): boolean {
  const [one, other] = [line.slice(0, COMPARED_CHARACTERS), earlier.slice(0, COMPARED_CHARACTERS)];
  // A statement that keeps its start, such as a function's head, was revised however much of its end changed.
  const start = Math.max(MIN_START_CHARACTERS, Math.ceil(Math.min(one.length, other.length) / 2));
  return (
    one.slice(0, start) === other.slice(0, start) || distance(one, other) <= Math.max(one.length, other.length) / 2
  );
}

interface Versions {
  /** The commit that the uncommitted work was made on. */
  base: string;
  uncommitted: string;
  result: string;
}

/** The files of which the result lacks something that only the uncommitted work has. */
export async function droppedWork(root: string, { base, uncommitted, result }: Versions): Promise<string[]> {
  const [users, reworked, changed] = await Promise.all([
    changedPaths(root, base, uncommitted, '--diff-filter=d'),
    changedPaths(root, uncommitted, result),
    changedPaths(root, base, result),
  ]);
  const suspects = users.filter((path) => reworked.includes(path));
  if (suspects.length === 0) return [];
  const inResult = new Map<string, string[]>();
  for (const path of reworked.filter((one) => changed.includes(one)))
    inResult.set(path, await linesOf(root, result, path));
  const resultText = [...inResult.values()].flat().join('');
  const dropped: string[] = [];
  for (const path of suspects) {
    const [before, mine] = await Promise.all([linesOf(root, base, path), linesOf(root, uncommitted, path)]);
    const [committed, known] = [new Set(before), new Set([...before, ...mine])];
    const written = (inResult.get(path) ?? []).filter((line) => line && !known.has(line));
    const isOwn = (line = ''): boolean => line !== '' && !committed.has(line);
    const isGone = (line = ''): boolean => isOwn(line) && !resultText.includes(line);
    const isRevised = (line = ''): boolean => isGone(line) && written.some((one) => isRevisionOf(one, line));
    // A line right beside a revised one, such as its comment, belongs to the passage that was rewritten.
    const isLost = (line: string, index: number): boolean =>
      isGone(line) && ![line, mine[index - 1], mine[index + 1]].some((near) => isRevised(near));
    const isUndone = !mine.some((line) => isOwn(line)) && !changed.includes(path);
    if (isUndone || mine.some(isLost)) dropped.push(path);
  }
  return dropped;
}

/** What a run's result says of it. */
export async function describeDroppedWork(root: string, versions: Versions): Promise<string[]> {
  return (await droppedWork(root, versions)).map(
    (path) =>
      `The executor removed uncommitted work of yours in ${path}. "hive apply" keeps it unless you pass --discard.`,
  );
}
