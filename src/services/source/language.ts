import type { Node } from '@vscode/tree-sitter-wasm';

/** Replaces the text from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A statement, and the file that it is to create when it runs. */
interface Mark {
  node: Node;
  id: number;
  /** As a string literal. */
  path: string;
}

/** What Hive knows of one programming language, in terms of its tree-sitter grammar. */
export interface Language {
  /** Who follows its statements during the candidate's own run, if anyone does. */
  tracer?: 'node' | 'python' | 'go' | 'rust';
  /** The name of the grammar, by file extension. */
  grammars: Record<string, string>;
  /** Whether a node and all in it is no code of the product, as types and inline tests are not. Comments never are. */
  isInert(node: Node): boolean;
  /** Whether a node is a statement of which one can see that it runs. */
  isStatement(node: Node): boolean;
  /** Whether a node declares something without a moment at which it runs. */
  isDeclaration(node: Node): boolean;
  /** Functions and arms of a match, whose head counts as run once their first statement has. */
  functions: ReadonlySet<string>;
  /** Makes each statement leave its mark. One that cannot, as in a container, throws, so that it is not taken for unrun. */
  mark(marks: Mark[], root: Node): Splice[];
  faults: Faults;
  /** The modules that a file imports, as paths with `/`. A relative one starts with a dot. */
  importsOf(root: Node): string[];
  testsOf(root: Node): TestSyntax[];
}

/** Where a file declares a test. */
export interface TestSyntax {
  title: string;
  /** The declaration, with its decorators and attributes. */
  nodes: Node[];
  body: Node | null;
}

/** How small faults are written in a language. */
export interface Faults {
  true: string;
  false: string;
  /** Stands in for a dropped statement. */
  nothing: string;
  /** Stands in for a returned value, where any type has such a value. */
  noValue?: string;
  /** A condition with a fixed outcome, where the bare constant would not compile. */
  force?(condition: string, outcome: boolean): string;
}

export function insert(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

/** Puts `text` before a statement, in braces with it where the statement stands alone, as after `if (x)`. */
export function prefix(node: Node, text: string, isInList: boolean): Splice[] {
  return isInList ? [insert(node.startIndex, text)] : [insert(node.startIndex, `{${text}`), insert(node.endIndex, '}')];
}

export function applySplices(source: string, splices: Splice[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, text } of splices.toSorted((one, other) => one.start - other.start)) {
    result += source.slice(done, start) + text;
    done = end;
  }
  return result + source.slice(done);
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child): child is Node => child !== null && !child.type.endsWith('comment')) ?? [];
}

export function descendants(root: Node, types: Iterable<string>): Node[] {
  return root.descendantsOfType([...types]).filter((node) => node !== null);
}

/** For languages in which a test is a function. */
export function testFunction(node: Node, nodes: Node[] = [node]): TestSyntax {
  return { title: node.childForFieldName('name')?.text ?? '', nodes, body: node.childForFieldName('body') };
}

export function hasAncestor(node: Node, matches: (ancestor: Node) => boolean): boolean {
  for (let each = node.parent; each; each = each.parent) if (matches(each)) return true;
  return false;
}
