// Which functions a change touches, and what it touches besides.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Hunk } from '../../source/hunks.ts';
import { childrenOf, descendants, hasAncestor, type Language, words } from '../../source/language.ts';
import { firstInBody, type OutlinedLine } from '../../source/outline.ts';

const FUNCTIONS = words(`
  function_declaration generator_function_declaration function_expression generator_function arrow_function
  method_definition function_definition lambda method_declaration constructor_declaration function_item`);
const IMPORT_LINE = /^ *(import|from|use|extern crate)\b|= require \(/;

export interface Touched {
  /** The first statement of each touched function, by which Hive can see it run. */
  entries: Node[];
  /** It touches a function that has no such statement, as `(a) => a + 1` has none. */
  hasUnmarkable: boolean;
  /** It changes what a file does as it loads, such as a constant or a row of a table. New names and imports do not count. */
  changesOuterCode: boolean;
  hasFunctions: boolean;
}

/** The rows of the statements at the top that are new as a whole, and only give something a name. */
function newDefinitionRows(root: Node, added: ReadonlySet<number>): Set<number> {
  const isDefinition = ({ type, firstChild }: Node): boolean =>
    /declaration$|definition$|_item$|^export_/.test(type) || /^assignment/.test(firstChild?.type ?? '');
  const definitions = childrenOf(root).filter((node) => isDefinition(node) && added.has(node.startPosition.row));
  return new Set(
    definitions.flatMap(({ startPosition: { row }, endPosition }) =>
      Array.from({ length: endPosition.row - row + 1 }, (_, offset) => row + offset),
    ),
  );
}

/** `hunks` hold only rows with code. `lines` are those rows, of the old text and of the new. */
export function findTouched(
  root: Node,
  language: Language,
  hunks: Hunk[],
  lines: Record<'old' | 'now', Map<number, OutlinedLine>>,
): Touched {
  const functions = descendants(root, FUNCTIONS).map((node) => ({
    from: (node.parent?.type === 'decorated_definition' ? node.parent : node).startPosition.row,
    to: node.endPosition.row,
    entry: firstInBody(node, language),
  }));
  const isImport = (side: 'old' | 'now', row: number): boolean => IMPORT_LINE.test(lines[side].get(row)?.code ?? '');
  const defined = newDefinitionRows(root, new Set(hunks.flatMap(({ added }) => added)));
  const places = hunks.flatMap(({ added, removed, at }) => {
    const removes = removed.some((row) => !isImport('old', row));
    // What was only removed lay between two rows.
    if (added.length === 0) return removes ? [{ first: at, last: at + 1, isNew: false }] : [];
    return added.map((row) => ({
      first: row,
      last: row,
      isNew: !removes && (defined.has(row) || isImport('now', row)),
    }));
  });
  const found = places.map(({ first, last, isNew }) => {
    const around = functions.filter(({ from, to }) => from <= first && to >= last);
    return { entry: around.findLast(({ entry }) => entry)?.entry, isInFunction: around.length > 0, isNew };
  });
  return {
    entries: [...new Set(found.flatMap(({ entry }) => entry ?? []))],
    hasUnmarkable: found.some(({ entry, isInFunction }) => isInFunction && !entry),
    changesOuterCode: found.some(({ isInFunction, isNew }) => !isInFunction && !isNew),
    hasFunctions: functions.length > 0,
  };
}

/** A file's text without the statements of its functions, and those of each outermost function with its name. */
export interface Bodies {
  rest: string[];
  bodies: (Body & { text: string })[];
}

/** Where the statements of an outermost function lie, with the name by which its calls are noted. */
export interface Body {
  name: string;
  start: number;
  end: number;
}

/** Python's name for a function or class has those of the classes around it. */
function qualifiedNameOf(node: Node | null): string[] {
  const isNamed = node?.type === 'function_definition' || node?.type === 'class_definition';
  return node
    ? [...qualifiedNameOf(node.parent), ...(isNamed ? [node.childForFieldName('name')?.text ?? ''] : [])]
    : [];
}

/** V8 names a constructor after its class, and an anonymous function after what it is assigned to. */
function nameOf(node: Node): string | undefined {
  const { type, parent } = node;
  if (type === 'function_definition') return qualifiedNameOf(node).join('.');
  const own = node.childForFieldName('name')?.text;
  if (type === 'method_definition' && own === 'constructor') return parent?.parent?.childForFieldName('name')?.text;
  const isAssigned = /^(variable_declarator|pair|assignment_expression)$/.test(parent?.type ?? '');
  return own ?? (isAssigned ? parent?.firstChild?.text.split('.').at(-1) : undefined);
}

export function splitBodies(root: Node, text: string, language: Language): Bodies {
  const split: Bodies = { rest: [], bodies: [] };
  let end = 0;
  const functions = descendants(root, FUNCTIONS).map((node) => ({ node, name: nameOf(node) }));
  for (const { node, name } of functions) {
    const first = firstInBody(node, language);
    if (!name || !first || hasAncestor(node, ({ type }) => FUNCTIONS.has(type))) continue;
    // A compiler may take an anonymous function's name away. The calls of its namesake would then pass for its own.
    if (!node.childForFieldName('name') && functions.some((other) => other.node !== node && other.name === name))
      continue;
    split.rest.push(text.slice(end, first.startIndex));
    split.bodies.push({
      name,
      start: first.startIndex,
      end: node.endIndex,
      text: text.slice(first.startIndex, node.endIndex),
    });
    end = node.endIndex;
  }
  split.rest.push(text.slice(end));
  return split;
}

/** The names of the functions whose statements changed. Undefined if anything else did. */
export function changedBodiesOf(old: Bodies, now: Bodies): string[] | undefined {
  if (old.rest.join('\0') !== now.rest.join('\0')) return undefined;
  return now.bodies.filter(({ text }, index) => text !== old.bodies[index]?.text).map(({ name }) => name);
}
