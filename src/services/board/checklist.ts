import type { NewTask } from './task.ts';

const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+\[([ xX]?)\]\s+(\S.*)$/;

export interface ChecklistItem extends NewTask {
  /** Indented under it. It is done only after them. */
  parts: ChecklistItem[];
}

interface Open {
  indent: number;
  ticked: boolean;
  item: ChecklistItem;
}

/** The unticked items of a Markdown checklist. Text indented under an item is its body. */
export function parseChecklist(markdown: string): ChecklistItem[] {
  const top: ChecklistItem[] = [];
  let path: Open[] = [];
  let inFence = false;
  for (const line of markdown.replaceAll('\t', '    ').split('\n')) {
    if (/^\s*(```|~~~)/.test(line)) inFence = !inFence;
    const indent = line.search(/\S/);
    if (indent >= 0) path = path.filter((open) => open.indent < indent);
    const [, , mark, title] = (!inFence && line.match(ITEM)) || [];
    const parent = path.at(-1);
    if (title) {
      const open = { indent, ticked: Boolean(mark?.trim()), item: { title: title.trim(), body: '', parts: [] } };
      if (!open.ticked) (path.findLast(({ ticked }) => !ticked)?.item.parts ?? top).push(open.item);
      path.push(open);
    } else if (parent) parent.item.body += `${line.slice(Math.min(indent, parent.indent + 2))}\n`;
  }
  return top;
}
