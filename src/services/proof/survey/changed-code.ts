// Finds the changed lines that hold code, and the statements by which Hive can see them run.
import type { Node } from '@vscode/tree-sitter-wasm';
import { type Grammar, grammarOf } from '../../ecosystems/table.ts';
import { type Change, pathsOf, type Version } from '../../source/diff.ts';
import { hunksOf, withCodeOnly } from '../../source/hunks.ts';
import type { Language } from '../../source/language.ts';
import { type OutlinedLine, outline, type Span } from '../../source/outline.ts';
import { COMPONENT, scriptsOf, withSyntax } from '../../source/parse.ts';
import { readBlob } from '../../source/tree.ts';
import type { CheckContext } from '../context.ts';
import { type Fault, findFaults } from './faults.ts';
import { type Bodies, type Body, changedBodiesOf, findTouched, splitBodies, type Touched } from './touched.ts';

const LARGEST_FILE = 1_000_000;
/** More than this is hardly written by hand, and reading it would take minutes. */
const MOST_LINES = 10_000;
/** How many changed statements of one block are watched. Each stop of a tracer takes longer in a larger scope. */
const MOST_WATCHED_SIBLINGS = 30;
const ONLY_TYPES = /\.d\.[cm]?ts$/;
/** On the tokens of a line. */
const VERSION_LINE = /^[^(]*version\w*['" ]*(?::[\w &]*)?:?=?['" ]+v?\d+\.\d+[\w.+-]*['" ,;]*$/i;
/** How coverage tools are told to pass over a statement, on its first line or the one before. */
const NOT_COVERED = /pragma: ?no ?cover|(istanbul|[cv]8) ignore (next|if|else)|coverage ignore next|coverage\(off\)/i;

export interface Statement {
  /** No other statement of the change has it. */
  id: number;
  type: string;
  start: number;
  end: number;
  spans: Span[];
  /** A later statement of its block, which is watched in its place. If that one ran, so did this. */
  impliedBy?: number;
}

export interface CodeLine {
  /** From 1. */
  line: number;
  /** It has run if one of these has. A declaration has none. */
  statements: number[];
  /** The project leaves it out of its own coverage. */
  isExcluded: boolean;
}

/** A changed file that Hive can parse. */
export interface CodeFile extends Omit<Touched, 'entries'> {
  path: string;
  /** The candidate's. */
  text: string;
  tracer: Language['tracer'];
  lines: CodeLine[];
  statements: Statement[];
  removesCode: boolean;
  /** The template or the styles of a component changed, which Hive cannot follow. */
  changesMarkup: boolean;
  /** The functions of which Hive can see who calls them. */
  bodies: Body[];
  /** Set where the whole change lies in the statements of some of those. */
  changedBodies?: string[];
  entries: Statement[];
  faults: Fault[];
}

function isExcluded(node: Node, rows: string[]): boolean {
  for (let each: Node | null = node; each?.parent; each = each.parent) {
    const { row } = each.startPosition;
    const isAfterComment = /^\s*(\/[/*]|#\[)/.test(rows[row - 1] ?? '') && NOT_COVERED.test(rows[row - 1] ?? '');
    if (each.type !== 'block' && (isAfterComment || NOT_COVERED.test(rows[row] ?? ''))) return true;
  }
  return false;
}

function sampleSiblings(siblings: Statement[]): void {
  const step = Math.ceil(siblings.length / MOST_WATCHED_SIBLINGS);
  for (const [index, statement] of siblings.entries()) {
    const watched = siblings[Math.min(index - (index % step) + step - 1, siblings.length - 1)];
    if (watched !== statement) statement.impliedBy = watched?.id;
  }
}

function markupOf(text: string): string {
  const scripts = scriptsOf(text);
  return text.replace(/\S/g, (character, at: number) => (scripts[at] === ' ' ? character : '')).replace(/\s+/g, ' ');
}

async function textOf(root: string, version: Version | undefined): Promise<string> {
  return version ? `${await readBlob(root, version.object)}\n` : '';
}

function withoutVersions(lines: Map<number, OutlinedLine>): Map<number, OutlinedLine> {
  return new Map([...lines].filter(([, { code }]) => code.length > 200 || !VERSION_LINE.test(code)));
}

async function readFile(
  context: Reading,
  change: Change,
  { name, language }: Grammar,
  firstId: number,
): Promise<CodeFile | undefined> {
  const [old, text] = await Promise.all([textOf(context.root, change.before), textOf(context.root, change.after)]);
  if (Math.max(old.length, text.length) > LARGEST_FILE || text.includes('\uFFFD')) return undefined;
  const path = pathsOf(change).at(-1) ?? '';
  const all = ONLY_TYPES.test(path) ? [] : await hunksOf(context.root, change, old, text);
  const changesMarkup = name === COMPONENT && markupOf(old) !== markupOf(text);
  const outlineOf = (tree: Node, side: 'removed' | 'added'): Map<number, OutlinedLine> =>
    withoutVersions(outline(tree, language, new Set(all.flatMap((hunk) => hunk[side]))));
  const seesCalls = name !== COMPONENT && (language.tracer === 'python' || language.tracer === 'node');
  const bodiesOf = (tree: Node, source: string): Bodies =>
    seesCalls ? splitBodies(tree, source, language) : { rest: [source], bodies: [] };
  const [before, oldBodies] = await withSyntax(
    name,
    old,
    (tree) => [outlineOf(tree, 'removed'), bodiesOf(tree, old)] as const,
  );
  return withSyntax(name, text, (tree) => {
    const now = outlineOf(tree, 'added');
    const hunks = all.map((hunk) => withCodeOnly(hunk, before, now));
    const rows = hunks.flatMap(({ added }) => added);
    let nextId = firstId;
    const statementOf = ({ type, startIndex, endIndex }: Node, spans: Span[] = []): Statement => ({
      id: nextId++,
      type,
      start: startIndex,
      end: endIndex,
      spans,
    });
    const outlined = new Set(rows.flatMap((row) => [...(now.get(row)?.statements ?? [])]));
    const statements = new Map([...outlined].map((each) => [each, statementOf(each.node, each.spans)]));
    const blocks = new Map<number | undefined, Statement[]>();
    for (const [{ node }, statement] of language.tracer === 'node' ? statements : [])
      blocks.set(node.parent?.id, [...(blocks.get(node.parent?.id) ?? []), statement]);
    blocks.forEach(sampleSiblings);
    const textRows = NOT_COVERED.test(text) ? text.split('\n') : undefined;
    const touched = findTouched(tree, language, hunks, { old: before, now });
    const split = bodiesOf(tree, text);
    return {
      path,
      text,
      tracer: language.tracer,
      lines: rows.map((row) => {
        const own = [...(now.get(row)?.statements ?? [])];
        const ids = own.flatMap((each) => statements.get(each)?.id ?? []);
        return {
          line: row + 1,
          statements: ids,
          isExcluded: own.some(({ node }) => textRows && isExcluded(node, textRows)),
        };
      }),
      statements: [...statements.values()],
      removesCode: hunks.some(({ removed }) => removed.length > 0),
      ...touched,
      entries: touched.entries.map((node) => statementOf(node)),
      changesMarkup,
      bodies: split.bodies,
      changedBodies: changedBodiesOf(oldBodies, split),
      faults: context.mutation.limit > 0 ? findFaults(tree, language, new Set(rows)) : [],
    };
  });
}

type Reading = Pick<CheckContext, 'root' | 'signal' | 'mutation'>;

/** Leaves out the files that Hive cannot parse, or that are past its limit. */
export async function findChangedCode(context: Reading, changes: Change[]): Promise<CodeFile[]> {
  const files: CodeFile[] = [];
  let [lines, nextId] = [0, 0];
  for (const change of changes) {
    context.signal.throwIfAborted();
    const { path = '', mode = '' } = change.after ?? change.before ?? {};
    const grammar = mode.startsWith('100') && lines < MOST_LINES ? grammarOf(path) : undefined;
    const file = grammar && (await readFile(context, change, grammar, nextId));
    if (!file) continue;
    files.push(file);
    lines += file.lines.length;
    nextId += file.statements.length + file.entries.length;
  }
  return files;
}
