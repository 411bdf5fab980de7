import type { NewTask } from './task.ts';

const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+\[([ xX]?)\]\s+(\S.*)$/;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(\S.*)$/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*?)[\s#]*$/;
const UNDERLINE = /^ {0,3}(?:(=+)|-{2,})\s*$/;
const FENCE = /^\s*(```|~~~)/;
/** Code comes first, so that "<!--" inside it starts no comment. */
const CODE_OR_COMMENT = /^ *(```|~~~)[\s\S]*?^ *\1|`[^`\n]*`|<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm;

export interface ChecklistItem extends NewTask {
  /** The headings and the items that it stands under, outermost first. */
  place: string[];
  /** Indented under it. It is done only after them. */
  parts: ChecklistItem[];
}

/** An entry of a list that later lines may be indented under. A plain bullet has no box. */
interface Open {
  indent: number;
  title: string;
  box?: { ticked: boolean; item: ChecklistItem };
}

/** The lines outside comments, each with whether it is fenced code. */
function linesOf(markdown: string): { line: string; isCode: boolean }[] {
  const text = markdown
    .replaceAll('\t', '    ')
    .replace(CODE_OR_COMMENT, (part) => (part.startsWith('<!--') ? '' : part));
  let isCode = false;
  return text.split('\n').map((line) => {
    if (FENCE.test(line)) isCode = !isCode;
    return { line, isCode };
  });
}

function entryOf(line: string, indent: number, place: string[]): Open | undefined {
  const [, , mark, boxed] = line.match(ITEM) ?? [];
  const title = (boxed ?? line.match(BULLET)?.[1])?.trim();
  if (!title) return undefined;
  if (!boxed) return { indent, title };
  return { indent, title, box: { ticked: Boolean(mark?.trim()), item: { title, body: '', place, parts: [] } } };
}

/** `above` is the line before, if that is a paragraph's, which an underline turns into a heading. */
function headingOf(line: string, above: string): { level: number; text: string } | undefined {
  const [, hashes, text = ''] = line.match(HEADING) ?? [];
  if (hashes) return { level: hashes.length, text };
  const underline = above && line.match(UNDERLINE);
  return underline ? { level: underline[1] ? 1 : 2, text: above } : undefined;
}

/** Four spaces that are left over would make Markdown show the text as code. */
function trimBodies(items: ChecklistItem[]): void {
  for (const item of items) {
    const lines = (item.body ?? '').split('\n');
    const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
    item.body = lines.map((line) => line.slice(margin).trimEnd()).join('\n');
    trimBodies(item.parts);
  }
}

/** The unticked items of a Markdown checklist. Text indented under an item is its body. */
export function parseChecklist(markdown: string): ChecklistItem[] {
  const top: ChecklistItem[] = [];
  let headings: string[] = [];
  let path: Open[] = [];
  let above = '';
  function add(line: string, entry: Open | undefined): void {
    const boxes = path.flatMap(({ box }) => box ?? []);
    const parent = boxes.at(-1)?.item;
    if (entry?.box?.ticked === false) (boxes.findLast(({ ticked }) => !ticked)?.item.parts ?? top).push(entry.box.item);
    if (parent && !entry?.box) parent.body += `${line}\n`;
    if (entry) path.push(entry);
  }
  for (const { line, isCode } of linesOf(markdown)) {
    const indent = line.search(/\S/);
    if (indent >= 0) path = path.filter((open) => open.indent < indent);
    const prose = isCode ? '' : line;
    add(line, entryOf(prose, indent, [...headings.filter(Boolean), ...path.map(({ title }) => title)]));
    const text = path.length > 0 ? '' : prose;
    const heading = headingOf(text, above);
    if (heading) headings = Object.assign(headings.slice(0, heading.level - 1), { [heading.level - 1]: heading.text });
    above = heading ? '' : text.trim();
  }
  trimBodies(top);
  return top;
}
