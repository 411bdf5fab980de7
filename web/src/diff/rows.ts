import type { Change, Chunk } from 'parse-diff';

export interface Line {
  type: Change['type'];
  before?: number;
  after?: number;
  text: string;
}

/** Unchanged lines, by their numbers in the candidate. The end of a file that has not been read is infinite. */
export interface Range {
  from: number;
  to: number;
}

export type Block = { lines: Line[] } | { hidden: Range };

function lineOf(change: Change): Line {
  const text = change.content.slice(1);
  if (change.type === 'normal') return { type: 'normal', before: change.ln1, after: change.ln2, text };
  return { type: change.type, text, ...(change.type === 'add' ? { after: change.ln } : { before: change.ln }) };
}

/** Git's remark on a missing last line break is no line. */
function linesOf({ changes }: Chunk): Line[] {
  return changes.filter(({ content }) => !content.startsWith('\\')).map(lineOf);
}

/** The lines between two hunks. `shift` turns a line's number in the candidate into that in the base. */
function blocksBetween(gap: Range, shift: number, source: string[] | undefined, revealed: Range[]): Block[] {
  const blocks: Block[] = [];
  let next = gap.from;
  for (const range of source ? revealed.toSorted((one, other) => one.from - other.from) : []) {
    const [from, to] = [Math.max(range.from, next), Math.min(range.to, gap.to)];
    if (from > to) continue;
    if (from > next) blocks.push({ hidden: { from: next, to: from - 1 } });
    const lineAt = (text: string, index: number): Line => {
      return { type: 'normal', before: from + index + shift, after: from + index, text };
    };
    blocks.push({ lines: source?.slice(from - 1, to).map(lineAt) ?? [] });
    next = to + 1;
  }
  return next <= gap.to ? [...blocks, { hidden: { from: next, to: gap.to } }] : blocks;
}

const CONTEXT_IN_PATCH = 3;

/** Git gives fewer lines of context after the last change only where the file ends. */
function mayGoOn(chunks: Chunk[]): boolean {
  const last = chunks.map(linesOf).at(-1)?.slice(-CONTEXT_IN_PATCH) ?? [];
  return last.every(({ type }) => type === 'normal');
}

/** A file's hunks, with what lies between them hidden or, once the candidate's text is known, revealed. */
export function blocksOf(chunks: Chunk[], source: string[] | undefined, revealed: Range[]): Block[] {
  const blocks: Block[] = [];
  let [next, shift] = [1, 0];
  for (const chunk of chunks) {
    // A side without lines is numbered by the line before it.
    const [oldStart, newStart] = [chunk.oldStart + Number(!chunk.oldLines), chunk.newStart + Number(!chunk.newLines)];
    blocks.push(...blocksBetween({ from: next, to: newStart - 1 }, shift, source, revealed), { lines: linesOf(chunk) });
    next = newStart + chunk.newLines;
    shift = oldStart + chunk.oldLines - next;
  }
  const rest = { from: next, to: source?.length ?? Number.POSITIVE_INFINITY };
  return mayGoOn(chunks) ? [...blocks, ...blocksBetween(rest, shift, source, revealed)] : blocks;
}
