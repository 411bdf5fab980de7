import { posix } from 'node:path';
import { GRAMMARS, type Grammar } from '../../ecosystems/grammars.ts';
import type { Change, Version } from '../../source/diff.ts';
import { type OutlinedLine, type OutlinedStatement, outline, type Span } from '../../source/outline.ts';
import { withSyntax } from '../../source/parse.ts';
import { readBlob } from '../../source/tree.ts';
import { git } from '../../workspace/git.ts';
import type { TestChange } from '../changes/test-side.ts';
import type { CheckContext } from '../context.ts';

const OTHER_CODE =
  /\.(c|cc|cpp|cxx|h|hpp|cs|fs|kt|scala|groovy|clj|swift|m|mm|rb|php|pl|pm|lua|sh|bash|ps1|exs?|erl|hs|ml|dart|zig|nim|r|jl|sql|vue|svelte|astro|coffee|pyx|sol)$/i;
const NOT_THE_PRODUCT =
  /^(?!(.*\/)?(src|lib|app)\/)(.*\/)?(docs?|examples?|bench|benches|benchmarks?)\/|(^|\/)(node_modules|site-packages|vendor)\/|\.(d\.[cm]?ts|min\.js|bench\.[jt]s)$|^([^/]+\.config\.[cm]?[jt]s|setup\.py)$/;
const LARGEST_FILE = 1_000_000;
/** More than this is hardly written by hand, and reading it would take minutes. */
const MOST_LINES = 10_000;

export interface Statement {
  /** No other statement of the change has it. */
  id: number;
  type: string;
  start: number;
  end: number;
  spans: Span[];
}

export interface CodeLine {
  /** From 1. */
  line: number;
  /** It has run if one of these has. A declaration has none. */
  statements: number[];
}

/** A file of the candidate with changed code. */
export interface CodeFile {
  path: string;
  grammar: Grammar;
  text: string;
  lines: CodeLine[];
  statements: Statement[];
}

export interface ChangedCode {
  files: CodeFile[];
  /** Changed source files that Hive cannot parse, or that are past its limit. */
  unread: string[];
  /** Files from which code was only taken away. */
  shrunk: string[];
}

/** Rows from 0. */
interface Hunk {
  removed: number[];
  added: number[];
}

function rowsOf(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, offset) => first - 1 + offset);
}

async function hunksOf(root: string, { before, after }: Change, old: string, now: string): Promise<Hunk[]> {
  const count = (text: string): number => text.split('\n').length;
  if (!before || !after) return [{ removed: rowsOf(1, count(old)), added: rowsOf(1, count(now)) }];
  const options = [
    '-U0',
    '--inter-hunk-context=0',
    '--histogram',
    '--text',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
  ];
  const diff = await git(root, ['diff', ...options, '--ignore-cr-at-eol', before.object, after.object]);
  return [...diff.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(([, from, gone, to, come]) => ({
    removed: rowsOf(Number(from), Number(gone ?? 1)),
    added: rowsOf(Number(to), Number(come ?? 1)),
  }));
}

/** Leaves out the lines on which only a comment, a type or the spacing changed. */
function compareCode(hunks: Hunk[], old: Map<number, OutlinedLine>, now: Map<number, OutlinedLine>): Hunk {
  const changed: Hunk = { removed: [], added: [] };
  for (const hunk of hunks) {
    const removed = hunk.removed.filter((row) => old.has(row));
    const added = hunk.added.filter((row) => now.has(row));
    const before = removed.map((row) => old.get(row)?.code).join('');
    if (before === added.map((row) => now.get(row)?.code).join('')) continue;
    for (const row of added) {
      const same = removed.findIndex((each) => old.get(each)?.code === now.get(row)?.code);
      if (same < 0) changed.added.push(row);
      else changed.removed.push(...removed.splice(0, same + 1).slice(0, -1));
    }
    changed.removed.push(...removed);
  }
  return changed;
}

async function textOf(root: string, version: Version | undefined): Promise<string> {
  return version ? `${await readBlob(root, version.object)}\n` : '';
}

async function addFile(code: ChangedCode, root: string, change: Change, path: string, grammar: Grammar): Promise<void> {
  const [old, text] = await Promise.all([textOf(root, change.before), textOf(root, change.after)]);
  if (Math.max(old.length, text.length) > LARGEST_FILE || text.includes('\uFFFD')) return void code.unread.push(path);
  const hunks = await hunksOf(root, change, old, text);
  const [removedRows, addedRows] = [hunks.flatMap(({ removed }) => removed), hunks.flatMap(({ added }) => added)];
  const before = await withSyntax(grammar.name, old, (tree) => outline(tree, grammar.language, new Set(removedRows)));
  const firstId = code.files.reduce((sum, file) => sum + file.statements.length, 0);
  await withSyntax(grammar.name, text, (tree) => {
    const now = outline(tree, grammar.language, new Set(addedRows));
    const { added, removed } = compareCode(hunks, before, now);
    if (added.length === 0) return void (removed.length > 0 && code.shrunk.push(path));
    const ids = new Map<OutlinedStatement, number>();
    const idOf = (statement: OutlinedStatement): number => {
      if (!ids.has(statement)) ids.set(statement, firstId + ids.size);
      return ids.get(statement) ?? 0;
    };
    const lines = added.map((row) => ({ line: row + 1, statements: [...(now.get(row)?.statements ?? [])].map(idOf) }));
    const statements = [...ids].map(([{ node, spans }, id]) => ({
      id,
      type: node.type,
      start: node.startIndex,
      end: node.endIndex,
      spans,
    }));
    code.files.push({ path, grammar, text, lines, statements });
  });
}

async function addChange(code: ChangedCode, root: string, change: Change): Promise<void> {
  const { path = '', mode = '' } = change.after ?? change.before ?? {};
  if (!mode.startsWith('100') || change.before?.object === change.after?.object) return;
  const grammar = GRAMMARS.get(posix.extname(path));
  const hasRoom = code.files.reduce((sum, file) => sum + file.lines.length, 0) < MOST_LINES;
  if (grammar && hasRoom) await addFile(code, root, change, path, grammar);
  else if (grammar || OTHER_CODE.test(path) || mode === '100755') (change.after ? code.unread : code.shrunk).push(path);
}

function testPathsOf(testChanges: TestChange[]): Set<string> {
  return new Set(testChanges.flatMap(({ redo, paths }) => (redo.some((edit) => 'text' in edit) ? [] : paths)));
}

/** Finds the changed lines that hold the product's code. */
export async function findChangedCode(
  { root, signal }: Pick<CheckContext, 'root' | 'signal'>,
  changes: Change[],
  tests: TestChange[],
): Promise<ChangedCode> {
  const code: ChangedCode = { files: [], unread: [], shrunk: [] };
  const testPaths = testPathsOf(tests);
  for (const change of changes) {
    signal.throwIfAborted();
    const { path = '' } = change.after ?? change.before ?? {};
    if (!testPaths.has(path) && !NOT_THE_PRODUCT.test(path)) await addChange(code, root, change);
  }
  return code;
}

/** Takes out the files that only a run of the checks showed to be tests. */
export function withoutTests({ files, unread, shrunk }: ChangedCode, tests: TestChange[]): ChangedCode {
  const testPaths = testPathsOf(tests);
  const isCode = (path: string): boolean => !testPaths.has(path);
  return {
    files: files.filter(({ path }) => isCode(path)),
    unread: unread.filter(isCode),
    shrunk: shrunk.filter(isCode),
  };
}
