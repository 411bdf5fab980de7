// Compares the tests that two versions of the changed files declare.
import type { Node } from '@vscode/tree-sitter-wasm';
import { grammarOf } from '../../ecosystems/table.ts';
import type { Change, Version } from '../../source/diff.ts';
import { childrenOf, type Language } from '../../source/language.ts';
import { withSyntax } from '../../source/parse.ts';
import { readBlob } from '../../source/tree.ts';
import type { CheckContext } from '../context.ts';

/** What became of a test that the base declares. */
export interface OldTest {
  title: string;
  /** `same` also where it was formatted or moved. `grew` where it still has all of its text, as with a new row. */
  fate: 'same' | 'grew' | 'edited' | 'gone';
  /** The candidate's tests that hold its body and did not before. */
  keptIn: { file: string; title: string }[];
}

export interface DeclaredTests {
  before?: string;
  after?: string;
  old: OldTest[];
  /** The candidate's version declares a test. */
  hasTests: boolean;
  /** Outside its tests and imports, the file still has all of its text. */
  restGrew: boolean;
}

interface Declaration {
  file: string;
  title: string;
  tokens: string[];
  /** Up to the first `return`. Each statement stands between line breaks. */
  body: string;
}

interface Parsed {
  tests: Declaration[];
  rest: string[];
}

const LARGEST_FILE = 1_000_000;
const IMPORT = /^(import_|future_import_|use_decl|package_)/;

/** Leaves out what a formatter changes, and what a move changes in a relative path. */
function tokensOf(nodes: Node[], isLeftOut: (node: Node) => boolean = () => false): string[] {
  const tokens: string[] = [];
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node.type.endsWith('comment') || isLeftOut(node)) continue;
    if (node.childCount > 0 && node.type !== 'string_content')
      stack.push(...node.children.filter((each) => each !== null).reverse());
    else if (!/^[;,'"]?$/.test(node.text)) tokens.push(node.text.replaceAll('\r', '').replace(/^\.\.?\/(.*\/)?/, ''));
  }
  return tokens;
}

function bodyOf(body: Node | null): string {
  const inner = body?.type.endsWith('block') ? childrenOf(body) : [body ?? []].flat();
  const statements = inner
    .flatMap((node) => (node.type === 'statement_list' ? childrenOf(node) : node))
    .map((node) => tokensOf([node]));
  const end = statements.findIndex((tokens, index) => index < statements.length - 1 && tokens.includes('return'));
  return `\n${statements
    .slice(0, end < 0 ? undefined : end + 1)
    .map((tokens) => JSON.stringify(tokens))
    .join('\n')}\n`;
}

function read(root: Node, language: Language, file: string): Parsed {
  const found = language.testsOf(root);
  const ids = new Set(found.flatMap(({ nodes }) => nodes.map(({ id }) => id)));
  const isImport = ({ type, text }: Node): boolean =>
    IMPORT.test(type) || (type.endsWith('_declaration') && /^[^(]*= require\(/.test(text));
  const suiteTitles = (node: Node): boolean =>
    node.type === 'string' && node.nextNamedSibling?.type.includes('function') === true;
  return {
    tests: found.map(({ title, nodes, body }) => ({ file, title, tokens: tokensOf(nodes), body: bodyOf(body) })),
    rest:
      found.length === 0
        ? []
        : tokensOf([root], (node) => ids.has(node.id) || isImport(node) || suiteTitles(node)).filter((token) =>
            /\w/.test(token),
          ),
  };
}

async function parse(root: string, version: Version | undefined): Promise<Parsed> {
  const grammar = version?.mode.startsWith('100') ? grammarOf(version.path) : undefined;
  const text = version && grammar ? await readBlob(root, version.object) : '';
  if (!version || !grammar || text.length > LARGEST_FILE) return { tests: [], rest: [] };
  return withSyntax(grammar.name, text, (tree) => read(tree, grammar.language, version.path));
}

function isWithin(part: string[], whole: string[]): boolean {
  return whole.reduce((found, token) => found + Number(token === part[found]), 0) >= part.length;
}

function groupByTitle(declarations: Declaration[]): Map<string, Declaration[]> {
  const groups = new Map<string, Declaration[]>();
  for (const each of declarations) groups.set(each.title, [...(groups.get(each.title) ?? []), each]);
  return groups;
}

interface Declarations {
  all: Declaration[];
  byTitle: Map<string, Declaration[]>;
}

function compare(test: Declaration, file: string | undefined, before: Declarations, after: Declarations): OldTest {
  const { title, tokens, body } = test;
  const isSame = (other: Declaration): boolean =>
    other.title === title && other.tokens.length === tokens.length && isWithin(tokens, other.tokens);
  const namesakes = after.byTitle.get(title) ?? [];
  const inPlace = namesakes.filter((other) => other.file === file);
  if (file === test.file && inPlace.some(isSame)) return { title, fate: 'same', keptIn: [{ file, title }] };
  const holdsBody = (other: Declaration): boolean => body.trim() !== '' && other.body.includes(body);
  const heldBefore = (other: Declaration): boolean =>
    Boolean(before.byTitle.get(other.title)?.some((old) => old !== test && old.file === other.file && holdsBody(old)));
  const keptIn = after.all
    .filter((other) => (holdsBody(other) || isSame(other)) && !heldBefore(other))
    .map((other) => ({ file: other.file, title: other.title }));
  if (namesakes.some(isSame)) return { title, fate: 'same', keptIn };
  if (inPlace.length === 0) return { title, fate: 'gone', keptIn };
  return { title, fate: inPlace.some((other) => isWithin(tokens, other.tokens)) ? 'grew' : 'edited', keptIn };
}

export async function compareDeclaredTests(
  { root, signal }: Pick<CheckContext, 'root' | 'signal'>,
  changes: Change[],
): Promise<DeclaredTests[]> {
  const files: { change: Change; old: Parsed; now: Parsed }[] = [];
  for (const change of changes) {
    signal.throwIfAborted();
    const [old, now] = [await parse(root, change.before), await parse(root, change.after)];
    if (old.tests.length + now.tests.length > 0) files.push({ change, old, now });
  }
  const index = (all: Declaration[]): Declarations => ({ all, byTitle: groupByTitle(all) });
  const [before, after] = [index(files.flatMap(({ old }) => old.tests)), index(files.flatMap(({ now }) => now.tests))];
  return files.map(({ change, old, now }) => ({
    before: change.before?.path,
    after: change.after?.path,
    old: old.tests.map((test) => compare(test, change.after?.path, before, after)),
    hasTests: now.tests.length > 0,
    restGrew: isWithin(old.rest, now.rest),
  }));
}
