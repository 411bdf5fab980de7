import type { Nodes, Root } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

const parser = unified().use(remarkParse);

export function parseMarkdown(text: string): Root {
  return parser.parse(text);
}

export function startOf({ position }: Nodes): number {
  return position?.start.offset ?? 0;
}

export function endOf({ position }: Nodes): number {
  return position?.end.offset ?? 0;
}

/** Adjacent nodes as they were written, without the margin of the list that they stand in. */
export function sourceOf(text: string, nodes: Nodes[]): string {
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (!first || !last) return '';
  const margin = new RegExp(`\n {1,${Math.max(1, (first.position?.start.column ?? 1) - 1)}}`, 'g');
  const source = text.slice(startOf(first), endOf(last));
  return first.position?.start.column === 1 ? source : source.replace(margin, '\n');
}

/** A node and all that it holds, in the order of the text. */
function nodesIn(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(nodesIn) : [])];
}

/** Drops what a browser hides as an HTML comment. One that is never closed hides the rest of the text. */
export function withoutComments(text: string): string {
  let [kept, from] = ['', 0];
  for (const node of nodesIn(parseMarkdown(text)).filter(({ type }) => type === 'html')) {
    for (;;) {
      const start = text.indexOf('<!--', Math.max(from, startOf(node)));
      if (start < 0 || start >= endOf(node)) break;
      const end = text.indexOf('-->', start + 2);
      kept += text.slice(from, start);
      from = end < 0 ? text.length : end + 3;
    }
  }
  return kept + text.slice(from);
}
