import type { NewTask } from './task.ts';

const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+\[([ xX]?)\]\s+(\S.*)$/;

const HEADING = /^ {0,3}(#{1,6})\s+(.*?)[\s#]*$/;
const FENCE = /^\s*(```|~~~)/;
/** Code comes first, so that "<!--" inside it starts no comment. */
const CODE_OR_COMMENT = /^ *(```|~~~)[\s\S]*?^ *\1|`[^`\n]*`|<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm;

export interface ChecklistItem extends NewTask {
  /** The headings and the items that it stands under, outermost first. */
  place: string[];
  /** Indented under it. It is done only after them. */
  parts: ChecklistItem[];
}

interface Open {
  indent: number;
  ticked: boolean;
  item: ChecklistItem;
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

function openItem(line: string, indent: number, place: string[]): Open | undefined {
  const [, , mark, title] = line.match(ITEM) ?? [];
  return title
    ? { indent, ticked: Boolean(mark?.trim()), item: { title: title.trim(), body: '', place, parts: [] } }
    : undefined;
}

/** The unticked items of a Markdown checklist. Text indented under an item is its body. */
export function parseChecklist(markdown: string): ChecklistItem[] {
  const top: ChecklistItem[] = [];
  let headings: string[] = [];
  let path: Open[] = [];
  function add(open: Open): void {
    if (!open.ticked) (path.findLast(({ ticked }) => !ticked)?.item.parts ?? top).push(open.item);
    path.push(open);
  }
  for (const { line, isCode } of linesOf(markdown)) {
    const indent = line.search(/\S/);
    if (indent >= 0) path = path.filter((open) => open.indent < indent);
    const prose = isCode ? '' : line;
    const open = openItem(prose, indent, [...headings.filter(Boolean), ...path.map(({ item }) => item.title)]);
    const [, level, heading = ''] = prose.match(HEADING) ?? [];
    const parent = path.at(-1);
    if (open) add(open);
    else if (parent) parent.item.body += `${line.slice(Math.min(indent, parent.indent + 2))}\n`;
    else if (level) headings = Object.assign(headings.slice(0, level.length - 1), { [level.length - 1]: heading });
  }
  return top;
}
