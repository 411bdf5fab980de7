import { lstatSync } from 'node:fs';
import { decoded, locationOf } from './files.ts';
import { fields } from './git.ts';

/** A path whose file differs from the index. */
export interface Change {
  path: string;
  /** The path as git printed it, read as `latin1`. */
  bytes: string;
  kind: 'untracked' | 'removed' | 'changed' | 'submodule';
  /** The object in the index, where only the file's content differs. */
  object?: string;
}

export const STATUS = ['status', '--porcelain=v2', '-z', '--no-renames', '--ignore-submodules=dirty'];
const SUBMODULE_MODE = '160000';
const NO_FILE_MODE = '000000';
export const MAX_CHANGE_MEGABYTES = 50;

function namedBy(words: string[]): Pick<Change, 'path' | 'bytes'> {
  return { path: decoded(words.join(' ')), bytes: words.join(' ') };
}

function parseUnmerged(entry: string): Change {
  const [, , , , , , fileMode, , , , ...words] = entry.split(' ');
  return { ...namedBy(words), kind: fileMode === NO_FILE_MODE ? 'removed' : 'changed' };
}

/** Reads the output of `STATUS`. What differs only between the index and HEAD is left out. */
export function parseStatus(output: string): Change[] {
  return fields(output).flatMap((entry): Change | [] => {
    if (entry.startsWith('? ')) return { path: decoded(entry.slice(2)), bytes: entry.slice(2), kind: 'untracked' };
    if (entry.startsWith('u ')) return parseUnmerged(entry);
    const [type, states = '', , , indexMode, fileMode, , object, ...words] = entry.split(' ');
    if (type !== '1' || states[1] === '.') return [];
    const named = namedBy(words);
    if (states[1] === 'D') return { ...named, kind: 'removed' };
    if (fileMode === SUBMODULE_MODE) return { ...named, kind: 'submodule' };
    return { ...named, kind: 'changed', object: indexMode === fileMode ? object : undefined };
  });
}

/** The largest files, without which the changes are within the limit. */
export function oversized(directory: string, changes: Change[], megabytes = MAX_CHANGE_MEGABYTES): Change[] {
  const sizeOf = ({ bytes }: Change): number =>
    lstatSync(locationOf(directory, bytes), { throwIfNoEntry: false })?.size ?? 0;
  const sized = changes.flatMap((change) => (change.kind === 'removed' ? [] : { change, size: sizeOf(change) }));
  const tooMuch: Change[] = [];
  let total = 0;
  for (const { change, size } of sized.sort((a, b) => a.size - b.size)) {
    total += size;
    if (total > megabytes * 1_000_000) tooMuch.push(change);
  }
  return tooMuch.reverse();
}

/** Stages the changes and returns the tree. `run` calls git with the index in question, and `latin1` input. */
export async function stage(
  changes: Change[],
  run: (args: string[], input?: string) => Promise<string>,
): Promise<string> {
  // Removals first and by force, since a file or a link may now stand where their folder was.
  for (const isRemoval of [true, false]) {
    const paths = changes.filter(({ kind }) => (kind === 'removed') === isRemoval);
    const input = paths.map(({ bytes }) => `${bytes.replace(/\/$/, '')}\0`).join('');
    const how = isRemoval ? ['--force-remove'] : ['--add', '--remove'];
    if (input) await run(['update-index', ...how, '--replace', '-z', '--stdin'], input);
  }
  return run(['write-tree']);
}
