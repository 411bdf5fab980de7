import { decoded } from './files.ts';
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

/** Reads the output of `STATUS`. What differs only between the index and HEAD is left out. */
export function parseStatus(output: string): Change[] {
  return fields(output).flatMap((entry): Change | [] => {
    if (entry.startsWith('? ')) return { path: decoded(entry.slice(2)), bytes: entry.slice(2), kind: 'untracked' };
    const [type, states = '', , , indexMode, fileMode, , object, ...words] = entry.split(' ');
    if (type !== '1' || states[1] === '.') return [];
    const named = { path: decoded(words.join(' ')), bytes: words.join(' ') };
    if (states[1] === 'D') return { ...named, kind: 'removed' };
    if (fileMode === SUBMODULE_MODE) return { ...named, kind: 'submodule' };
    return { ...named, kind: 'changed', object: indexMode === fileMode ? object : undefined };
  });
}
