// Compares the tests in two versions of a file by their text.

import { isTestPath } from '../../source/names.ts';

/** The line on which a test starts, in the languages whose runners Hive reads. */
const TEST_START = new RegExp(
  [
    String.raw`^\s*(await\s+)?((\w+|require\([^)]*\))\.)?(test|it|specify)(\.\w+)*\s*(\(\s*(['"\x60[]|$)|\x60)`,
    String.raw`^\s*(test|it)\.(each|for)\b`,
    String.raw`^\s*(async\s+)?def\s+test`,
    String.raw`^func\s+(\([^)]*\)\s*)?(Test|Fuzz|Example)`,
    String.raw`^\s*#\[(\w+::)*(test|rstest)\b`,
    String.raw`^\s*@(Parameterized|Repeated)?Test\b`,
  ].join('|'),
);
const ANNOTATION = /^\s*(@|#\[)/;
const BRACKET = /^\s*[)\]{}`]/;
const COMMENT_OR_BLANK = /^\s*($|\/\/|\/\*|\*[ /]|\*$|#(?!\[))/;
const IMPORT = /^\s*(import|from|use|package)\b|\bfrom\s+['"]|=\s*require\(|^\s*([\w.]+ )?"[^"]*"\s*$/;

/** Leaves out what a formatter changes. */
function essenceOf(lines: string[]): string {
  return lines
    .join('')
    .replace(/[\s;,]/g, '')
    .replaceAll("'", '"');
}

function codeLines(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => !COMMENT_OR_BLANK.test(line));
}

/** A test goes on for as long as its lines are indented further than its first. */
function testAt(lines: string[], start: number): string {
  const depthOf = (line = ''): number => line.search(/\S/);
  const depth = depthOf(lines[start]);
  let isInHead = ANNOTATION.test(lines[start] ?? '') && !/[{}]\s*$/.test(lines[start] ?? '');
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (depthOf(line) > depth || (depthOf(line) === depth && BRACKET.test(line))) continue;
    if (!isInHead) break;
    isInHead = ANNOTATION.test(line);
  }
  return essenceOf(lines.slice(start, end));
}

function testsIn(lines: string[]): string[] {
  return lines.flatMap((line, index) => (TEST_START.test(line) ? testAt(lines, index) : []));
}

export interface TestFile {
  path: string;
  old: string;
  now: string;
  /** A runner found tests in it. */
  isSeen?: boolean;
}

/**
 * The files in which an old test reads differently now, or has lost a line of its data or its helpers.
 * A test that was added, moved or formatted is no edit.
 */
export function editedAmong(files: TestFile[]): string[] {
  const texts = files.map(({ now }) => codeLines(now));
  const kept = new Set(texts.flatMap(testsIn));
  const keptLines = new Set(texts.flat());
  const everything = essenceOf(texts.flat());
  const isLost = (line: string): boolean =>
    !keptLines.has(line) && !IMPORT.test(line) && !everything.includes(essenceOf([line]));
  const edited = files.filter(({ path, old, isSeen }) => {
    const lines = codeLines(old);
    const tests = testsIn(lines);
    // The other lines of a Rust source file are the product's.
    const holdsOnlyTests = path.endsWith('.rs') ? isTestPath(path) : tests.length > 0 || isSeen;
    return tests.some((test) => !kept.has(test)) || (holdsOnlyTests && lines.some(isLost));
  });
  return edited.map(({ path }) => path);
}
