import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import { applySplices } from '../../../source/language.ts';
import { withSyntax } from '../../../source/parse.ts';
import type { CodeFile, Statement } from '../changed-code.ts';

function nodeOf(root: Node, { type, start, end }: Statement): Node | null {
  let node = root.descendantForIndex(start, end);
  while (node && node.type !== type) node = node.parent;
  return node;
}

/** The file's text, in which each of these statements makes the entry `ran-ID` in `folder` when it runs. */
export function withMarks({ grammar, text }: CodeFile, statements: Statement[], folder: string): Promise<string> {
  return withSyntax(grammar.name, text, (root) => {
    const marks = statements.flatMap((statement) => {
      const { id } = statement;
      const node = nodeOf(root, statement);
      return node ? [{ node, id, folder: JSON.stringify(join(folder, `ran-${id}`)) }] : [];
    });
    return applySplices(text, grammar.language.mark(marks, root));
  });
}

/** What marks and tracers have told. Each fact is the name of an entry, so that none is lost when a process is killed. */
export async function readFacts(folder: string): Promise<Set<string>> {
  return new Set(await readdir(folder));
}
