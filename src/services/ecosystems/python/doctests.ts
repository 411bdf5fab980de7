import type { Node } from '@vscode/tree-sitter-wasm';
import { applySplices, childrenOf, descendants, type Splice } from '../../source/language.ts';
import { withSyntax } from '../../source/parse.ts';

function pathOf(node: Node | null): string {
  return node
    ? pathOf(node.parent) + (node.type.endsWith('_definition') ? `.${node.childForFieldName('name')?.text}` : '')
    : '';
}

/** By the name of their module, class or function. */
function docstringsOf(text: string): Promise<Map<string, Splice>> {
  return withSyntax('python', text, (root) => {
    const bodies = descendants(root, ['function_definition', 'class_definition']).map((node) =>
      node.childForFieldName('body'),
    );
    const firsts = [root, ...bodies].flatMap((body) => childrenOf(body).slice(0, 1));
    const docstrings = firsts.filter(({ firstChild, childCount }) => childCount === 1 && firstChild?.type === 'string');
    return new Map(
      docstrings.map((node) => [pathOf(node), { start: node.startIndex, end: node.endIndex, text: node.text }]),
    );
  });
}

/** An example ends at an empty line. */
function examplesOf({ text }: Splice): string {
  return (text.match(/>>>.*(\r?\n[ \t]*\S.*)*/g) ?? []).join();
}

export async function graftDoctests(code: string, tests: string): Promise<string> {
  if (!(code + tests).includes('>>>')) return code;
  const [present, wanted] = [await docstringsOf(code), await docstringsOf(tests)];
  const replaced = [...present].flatMap(([name, place]) => {
    const other = wanted.get(name);
    return other && examplesOf(other) !== examplesOf(place) ? { ...place, text: other.text } : [];
  });
  return applySplices(code, replaced);
}
