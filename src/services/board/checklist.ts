import type { ListItem, Nodes } from 'mdast';
import { endOf, parseMarkdown, sourceOf, startOf, withoutComments } from '../../base/text/markdown.ts';
import type { NewTask } from './task.ts';

/** People also write a box without its space. */
const BOX = /^\[([ xX]?)\]\s+(?=\S)/;

export interface ChecklistItem extends NewTask {
  /** The headings and the items that it stands under, outermost first. */
  place: string[];
  /** Indented under it. It is done only after them. */
  parts: ChecklistItem[];
}

/** The first line of a list's item, and whether it has a box that is open, one that is ticked, or none. */
function labelOf(text: string, item: ListItem): { title: string; box?: 'open' | 'ticked' } {
  const [line = ''] = sourceOf(text, item.children.slice(0, 1)).split('\n', 1);
  const box = line.match(BOX);
  return { title: line.replace(BOX, '').trim(), box: box ? (box[1]?.trim() ? 'ticked' : 'open') : undefined };
}

/** The outermost items with a box below a node. */
function boxesIn(text: string, node: Nodes): ListItem[] {
  if (!('children' in node)) return [];
  return node.children.flatMap((child) =>
    child.type === 'listItem' && labelOf(text, child).box ? child : boxesIn(text, child),
  );
}

/** An item's further lines, without the items that have boxes of their own. A margin would make them code. */
function bodyOf(text: string, item: ListItem): string {
  const boxes = boxesIn(text, item);
  const starts = [startOf(item), ...boxes.map(endOf)];
  const own = starts.map((start, index) => text.slice(start, boxes[index] ? startOf(boxes[index]) : endOf(item)));
  const lines = own.join('').split('\n').slice(1);
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin).trimEnd()).join('\n');
}

function itemsIn(text: string, node: Nodes, place: string[]): ChecklistItem[] {
  if (node.type === 'list') return node.children.flatMap((item) => itemsIn(text, item, place));
  if (node.type !== 'listItem') return [];
  const { title, box } = labelOf(text, node);
  const parts = node.children.flatMap((child) => itemsIn(text, child, [...place, title]));
  return box === 'open' ? [{ title, body: bodyOf(text, node), place, parts }] : parts;
}

/** The unticked items of a Markdown checklist. Text indented under an item is its body. */
export function parseChecklist(markdown: string): ChecklistItem[] {
  const text = withoutComments(markdown.replaceAll('\t', '    '));
  const headings: string[] = [];
  return parseMarkdown(text).children.flatMap((node) => {
    if (node.type !== 'heading') return itemsIn(text, node, headings.filter(Boolean));
    headings.length = node.depth - 1;
    headings.push(sourceOf(text, node.children));
    return [];
  });
}
