import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, type Language } from './language.ts';

/** A line with nothing but these holds no code of its own. */
const FILLER = /^( |[()[\]{},;:]|=>|->|\b(else|try|finally|do|default|export)\b)*$/;
/** Their parts may be hidden from the tree. */
const WHOLE = /^(string_content|regex|(raw_|interpreted_)?string_literal)$/;

/** Row, first column and end column, all from 0. */
export type Span = [number, number, number];

interface OutlinedStatement {
  node: Node;
  /** Its own text, without that of the statements in it. */
  spans: Span[];
}

export interface OutlinedLine {
  /** Its code without comments, types and spacing. */
  code: string;
  /** It has run if one of these has. A declaration has none. */
  statements: Set<OutlinedStatement>;
}

/** Who a piece of text belongs to. The head of a function only borrows the function's first statement. */
interface Owner {
  statement?: OutlinedStatement;
  isBorrowed?: boolean;
}

/** Row, first column and text of each line of a token. */
function partsOf({ text, startPosition: { row, column } }: Node): [number, number, string][] {
  return text.split('\n').map((part, offset) => [row + offset, offset === 0 ? column : 0, part]);
}

/** Whether a node has text on one of the rows, which are in order. */
export function touches({ startPosition, endPosition }: Node, rows: number[]): boolean {
  return (rows.find((row) => row >= startPosition.row) ?? Number.POSITIVE_INFINITY) <= endPosition.row;
}

export function firstInBody(node: Node, language: Language): Node | undefined {
  // An arm's guard runs even where its body does not.
  if (node.childForFieldName('pattern')?.childForFieldName('condition')) return undefined;
  const body = node.childForFieldName('body') ?? node.childForFieldName('value');
  if (body && language.isStatement(body)) return body;
  const first = childrenOf(body)
    .flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child))
    .find((child) => !language.isInert(child));
  return first && language.isStatement(first) ? first : undefined;
}

/** Lists the tokens of code with their owners, and passes over statements that are far from the rows. */
function* tokensOf(root: Node, language: Language, rows: number[]): Generator<[Node, Owner]> {
  const statements = new Map<number, OutlinedStatement>();

  function statementOf(node: Node): OutlinedStatement {
    const statement = statements.get(node.id) ?? { node, spans: [] };
    statements.set(node.id, statement);
    return statement;
  }

  function ownerOf(node: Node, outer: Owner): Owner | undefined {
    if (node.type.endsWith('comment') || language.isInert(node)) return undefined;
    if (language.isStatement(node))
      return statements.has(node.id) || touches(node, rows) ? { statement: statementOf(node) } : undefined;
    if (language.isDeclaration(node)) return {};
    return language.functions.has(node.type) ? ownerOfHead(node, outer) : outer;
  }

  function ownerOfHead(node: Node, outer: Owner): Owner {
    const first = firstInBody(node, language);
    if (!first && node.type === 'match_arm') return outer;
    return { statement: first && statementOf(first), isBorrowed: true };
  }

  // A stack, since a long chain of calls or operators is a deep tree.
  const stack: [Node, Owner][] = [[root, {}]];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [node, outer] = top;
    const owner = node.isNamed ? ownerOf(node, outer) : outer;
    if (!owner) continue;
    if (node.childCount === 0 || WHOLE.test(node.type)) yield [node, owner];
    else for (const child of node.children.filter((each) => each !== null).reverse()) stack.push([child, owner]);
  }
}

function addPart(
  lines: Map<number, OutlinedLine>,
  row: number,
  start: string,
  part: string,
  { statement }: Owner,
): void {
  const line = lines.get(row) ?? { code: start, statements: new Set() };
  lines.set(row, line);
  line.code += ` ${part.replace(/\r$/, '')}`;
  if (statement) line.statements.add(statement);
}

/** The lines among `rows` that hold code, by their row from 0, with the statements that they belong to. */
export function outline(root: Node, language: Language, rows: ReadonlySet<number>): Map<number, OutlinedLine> {
  const lines = new Map<number, OutlinedLine>();
  const sorted = [...rows].sort((one, other) => one - other);
  for (const [token, owner] of tokensOf(root, language, sorted)) {
    const parts = partsOf(token);
    if (!owner.isBorrowed)
      owner.statement?.spans.push(...parts.map(([row, column, part]): Span => [row, column, column + part.length]));
    // Only in Python does the indentation mean something.
    for (const [row, column, part] of parts.filter(
      ([row, , part]) => rows.has(row) && (parts.length === 1 ? part : part.trim()),
    ))
      addPart(lines, row, ' '.repeat(language.tracer === 'python' ? column : 0), part, owner);
  }
  return new Map([...lines].filter(([, { code }]) => !FILLER.test(code)));
}
