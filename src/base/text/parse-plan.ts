import type { RootContent } from 'mdast';
import type { Plan } from '../../core/schemas/facts.ts';
import { parseMarkdown, sourceOf } from './markdown.ts';

/** A list's items, each with the text that follows it outside the list. */
function itemsOf(text: string, nodes: RootContent[]): string[] {
  const items: string[] = [];
  for (const node of nodes) {
    if (node.type === 'list') items.push(...node.children.map(({ children }) => sourceOf(text, children)));
    else items.push([items.pop(), sourceOf(text, [node])].filter(Boolean).join('\n\n'));
  }
  return items;
}

/** Reads a person's text as a plan. Agents get the text itself, and the parts are for programs. */
export function parsePlan(written: string): Plan {
  const text = written.replaceAll('\r\n', '\n').trim();
  const nodes = parseMarkdown(text).children;
  const heading = nodes.findIndex(
    (node) =>
      (node.type === 'heading' || node.type === 'paragraph') && /^done when:?$/i.test(sourceOf(text, node.children)),
  );
  const work = heading < 0 ? nodes : nodes.slice(0, heading);
  const lists = work.filter((node) => node.type === 'list');
  const list = lists.find(({ ordered }) => ordered) ?? lists[0];
  const start = list ? work.indexOf(list) : 0;
  return {
    summary: sourceOf(text, work.slice(0, start)),
    steps: itemsOf(text, work.slice(start)),
    acceptance: heading < 0 ? [] : itemsOf(text, nodes.slice(heading + 1)),
    text,
  };
}
