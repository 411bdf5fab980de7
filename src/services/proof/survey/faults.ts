import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, type Faults, hasAncestor, type Language, type Splice, words } from '../../source/language.ts';
import { touches } from '../../source/outline.ts';

/** One small fault. Of those on a line, the lowest rank is tried first. */
export interface Fault extends Splice {
  row: number;
  rank: number;
  /** What was done, for a person. */
  change: string;
  kind: keyof typeof RANKS;
  /** The expression or the statement that holds it, in backticks. */
  code: string;
  /** For a fault in a condition or a case's label, the first and last row of the branch. */
  branch?: [number, number];
}

const RANKS = {
  boundary: 0,
  never: 1,
  operator: 2,
  dropped: 3,
  constant: 4,
  always: 5,
  returned: 6,
  text: 7,
  entry: 8,
};
const SHOWN_CHARACTERS = 50;
const BOUNDARIES = new Map(Object.entries({ '<': '<=', '<=': '<', '>': '>=', '>=': '>' }));
const OPERATORS = new Map(
  Object.entries({
    ...{
      '==': '!=',
      '!=': '==',
      '===': '!==',
      '!==': '===',
      is: 'is not',
      'is not': 'is',
      in: 'not in',
      'not in': 'in',
    },
    ...{ '&&': '||', '||': '&&', and: 'or', or: 'and', '+': '-', '-': '+', '*': '/', '/': '*', '%': '*' },
  }),
);
const BINARY = words('binary_expression binary_operator boolean_operator comparison_operator');
const BRANCHES = words('if_statement elif_clause if_expression ternary_expression conditional_expression');
const CASES = words('switch_case expression_case');
const NUMBERS = words('number integer int_literal integer_literal decimal_integer_literal');
const STRINGS = words('string string_literal interpreted_string_literal');
const CALLS = words('call call_expression method_invocation macro_invocation');
const EXITS = words('throw_statement raise_statement break_statement continue_statement');
const EFFECTS = words('assignment_statement inc_statement dec_statement delete_statement');
/** Values that are not replaced by an empty one: they have a fault of their own, or are empty already. */
const PLAIN_VALUE = /^(-?[\d.]+|true|false|null|nil|none|undefined|""|vec!\[\]|(String|Vec)::new\(\))$/i;
const NAMED_CONSTANT = /^_*[A-Z][A-Z\d_]+\s*(:[^=]+)?=\s*["']/;
const LOGGING =
  /^((self|this)\.)?(console|_?log(ger|ging)?|slog|tracing|warnings|debug|trace|info|warn|dbg|eprintln|debug_assert\w*|System\.err|metrics|span)\b|\.(log|logger)\.\w+$/i;
/** What these are given is a message, or a hint for speed. */
const MESSAGES =
  /(Error|Exception|Warning|Errorf)$|^(errors\.\w+|panic|unreachable|make|require|import)$|\.expect$|with_capacity$/;

function calleeOf(node: Node): string {
  if (!CALLS.has(node.type) && !/^(new|object_creation)_expression$/.test(node.type)) return '';
  const list = node.childForFieldName('arguments') ?? node.lastChild;
  return node.text.slice(0, (list?.startIndex ?? 0) - node.startIndex).replace(/!$/, '');
}

/** Whether a statement or a block does nothing but log. */
function onlyLogs(node: Node | null): boolean {
  const parts = childrenOf(node);
  if (!node || CALLS.has(node.type)) return node !== null && LOGGING.test(calleeOf(node));
  return /block$|^(statement_list|expression_statement)$/.test(node.type) && parts.length > 0 && parts.every(onlyLogs);
}

function isLeftAlone(node: Node): boolean {
  if (/^(import_|assert_|use_decl|decorator$|(marker_)?annotation$)/.test(node.type) || onlyLogs(node)) return true;
  // Such as `__all__` are declarations for Python and its tools, which no test should repeat.
  if (/^(__\w+__|TYPE_CHECKING)$/.test(node.childForFieldName('left')?.text ?? '') && node.type.endsWith('assignment'))
    return true;
  if (BRANCHES.has(node.type))
    return !node.childForFieldName('alternative') && onlyLogs(node.childForFieldName('consequence'));
  return MESSAGES.test(calleeOf(node));
}

function show(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return `\`${line.length > SHOWN_CHARACTERS ? `${line.slice(0, SHOWN_CHARACTERS)}…` : line}\``;
}

function branchOf(node: Node): Fault['branch'] {
  for (let each = node; each.parent && !/statement$|block$/.test(each.type); each = each.parent) {
    const { type, startPosition, endPosition } = each.parent;
    if (CASES.has(type) && each.parent.childForFieldName('value')?.id === each.id)
      return [startPosition.row, endPosition.row];
    const branch = each.parent.childForFieldName('consequence');
    if (!branch || each.endIndex > branch.startIndex) continue;
    // The row of its closing brace may hold the next condition.
    const last = branch.lastChild?.type === '}' ? (branch.lastNamedChild ?? branch) : branch;
    return [branch.startPosition.row, last.lastNamedChild?.endPosition.row ?? last.endPosition.row];
  }
  return undefined;
}

function fault(kind: keyof typeof RANKS, node: Node, text: string, change?: string): Fault {
  const { startIndex: start, endIndex: end, startPosition } = node;
  return {
    start,
    end,
    text,
    row: startPosition.row,
    rank: RANKS[kind],
    kind,
    code: show(node.text),
    branch: branchOf(node),
    change: change ?? `${show(node.text)} to ${show(text)}`,
  };
}

function operatorFaults(node: Node, { true: yes }: Faults): Fault[] {
  const operator = node.childForFieldName('operator') ?? node.childForFieldName('operators');
  const text = operator?.type ?? '';
  const other = BOUNDARIES.get(text) ?? OPERATORS.get(text);
  const joinsTexts = /^[+%*]$/.test(text) && /["'`]/.test(node.text);
  const isNeutral = /^([+-]0|[*/]1)$/.test(text + node.childForFieldName('right')?.text);
  if (!operator || !other || joinsTexts || isNeutral || (text === 'in' && yes !== 'True')) return [];
  const change = `${show(text)} to ${show(other)} in ${show(node.text)}`;
  return [{ ...fault(BOUNDARIES.has(text) ? 'boundary' : 'operator', operator, other, change), code: show(node.text) }];
}

function conditionFaults(node: Node, faults: Faults): Fault[] {
  const whole = node.childForFieldName('condition') ?? childrenOf(node)[1];
  const condition = whole?.type === 'parenthesized_expression' ? childrenOf(whole)[0] : whole;
  if (!condition || /^let_|^(true|false)$/.test(condition.type)) return [];
  return [false, true].map((outcome) => {
    const text = faults.force?.(condition.text, outcome) ?? faults[`${outcome}`];
    return fault(outcome ? 'always' : 'never', condition, text, `${show(condition.text)} to always ${outcome}`);
  });
}

function returnFaults(node: Node, { noValue }: Faults): Fault[] {
  const [returned] = childrenOf(node);
  const value = returned?.type === 'expression_list' ? childrenOf(returned).at(-1) : returned;
  if (!value || !noValue || PLAIN_VALUE.test(value.text)) return [];
  // In Go only some types have nil, and of those an error is the one to tell by its name.
  if (noValue === 'nil' && !/^[\w.]*err/i.test(value.text)) return [];
  return [fault('returned', value, noValue, `the returned ${show(value.text)} to ${show(noValue)}`)];
}

function canBeDropped(node: Node, language: Language): boolean {
  if (EXITS.has(node.type) || EFFECTS.has(node.type)) return language.isStatement(node);
  const [inner] = childrenOf(node);
  if (node.type !== 'expression_statement' || !inner || !language.isStatement(node)) return false;
  // Without what a file declares or exports, nothing loads, and that says little about its tests.
  const isInFunction = hasAncestor(node, ({ type }) => /func|method|constructor|lambda/.test(type));
  return (
    /call|invocation|await|update|augmented|compound/.test(inner.type) ||
    (isInFunction && /assignment/.test(inner.type))
  );
}

/** Takes an entry out of an object or a map, with its comma. */
function entryFault(node: Node): Fault {
  const end = node.nextSibling?.type === ',' ? node.nextSibling.endIndex : node.endIndex;
  return { ...fault('entry', node, '', `${show(node.text)} dropped`), end };
}

/** Any other value would do for a text that only gives a constant its value, or for the -1 that means "none" or "all". */
function isArbitrary(node: Node): boolean {
  if (NUMBERS.has(node.type))
    return node.parent?.text === '-1' && node.parent.parent?.type.startsWith('argument') === true;
  const holder = node.parent?.type === 'expression_list' ? node.parent.parent : node.parent;
  return STRINGS.has(node.type) && holder?.endIndex === node.endIndex && NAMED_CONSTANT.test(holder.text);
}

function faultsAt(node: Node, language: Language): Fault[] {
  const { type } = node;
  const { faults } = language;
  if (isArbitrary(node)) return [];
  if (BINARY.has(type)) return operatorFaults(node, faults);
  if (BRANCHES.has(type)) return conditionFaults(node, faults);
  if (NUMBERS.has(type) && /^(0|[1-9][\d_]*)$/.test(node.text))
    return [fault('constant', node, `${BigInt(node.text.replaceAll('_', '')) + 1n}`)];
  if (type === 'true' || type === 'false') return [fault('constant', node, faults[type === 'true' ? 'false' : 'true'])];
  if (STRINGS.has(type) && /^(["'])[^"'\n]+\1$/.test(node.text) && node.parent?.type !== 'export_statement')
    return [fault('text', node, `${node.text.slice(0, -1)}X${node.text.slice(-1)}`)];
  if (/^return_(statement|expression)$/.test(type)) return returnFaults(node, faults);
  if (type === 'pair' || type === 'keyed_element') return [entryFault(node)];
  if (canBeDropped(node, language)) return [fault('dropped', node, faults.nothing, `${show(node.text)} dropped`)];
  return [];
}

/** The faults that can be put into these rows, in the order of the text. */
export function findFaults(root: Node, language: Language, rows: ReadonlySet<number>): Fault[] {
  const found: Fault[] = [];
  const sorted = [...rows].sort((one, other) => one - other);
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!touches(node, sorted)) continue;
    if (node.type.endsWith('comment') || (node.isNamed && language.isInert(node)) || isLeftAlone(node)) continue;
    found.push(...faultsAt(node, language).filter(({ row }) => rows.has(row)));
    if (/^(throw|raise)_statement$/.test(node.type)) continue;
    stack.push(
      ...(node.type === 'boolean_literal' ? node.children : childrenOf(node)).filter((each) => each !== null).reverse(),
    );
  }
  return found;
}
