import { git } from '../workspace/git.ts';
import type { Change } from './diff.ts';
import type { OutlinedLine } from './outline.ts';

/** Rows from 0. */
export interface Hunk {
  removed: number[];
  added: number[];
  /** The first added row, or else the row after which the others were removed. */
  at: number;
}

function rowsOf(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, offset) => first - 1 + offset);
}

export async function hunksOf(root: string, { before, after }: Change, old: string, now: string): Promise<Hunk[]> {
  const count = (text: string): number => text.split('\n').length;
  if (!before || !after) return [{ removed: rowsOf(1, count(old)), added: rowsOf(1, count(now)), at: 0 }];
  const options = [
    '-U0',
    '--inter-hunk-context=0',
    '--histogram',
    '--text',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
  ];
  const diff = await git(root, ['diff', ...options, '--ignore-cr-at-eol', before.object, after.object]);
  return [...diff.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(([, from, gone, to, come]) => ({
    removed: rowsOf(Number(from), Number(gone ?? 1)),
    added: rowsOf(Number(to), Number(come ?? 1)),
    at: Number(to) - 1,
  }));
}

/** Leaves out the lines on which only a comment, a type or the spacing changed. */
export function withCodeOnly(hunk: Hunk, old: Map<number, OutlinedLine>, now: Map<number, OutlinedLine>): Hunk {
  const changed: Hunk = { removed: [], added: [], at: hunk.at };
  const removed = hunk.removed.filter((row) => old.has(row));
  const added = hunk.added.filter((row) => now.has(row));
  if (removed.map((row) => old.get(row)?.code).join('') === added.map((row) => now.get(row)?.code).join(''))
    return changed;
  for (const row of added) {
    const same = removed.findIndex((each) => old.get(each)?.code === now.get(row)?.code);
    if (same < 0) changed.added.push(row);
    else changed.removed.push(...removed.splice(0, same + 1).slice(0, -1));
  }
  changed.removed.push(...removed);
  return changed;
}
