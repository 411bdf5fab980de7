import { type ParseErrorCode, parse, printParseErrorCode, visit } from 'jsonc-parser';

const OPTIONS = { allowTrailingComma: true };
/** A brace that is followed by what could be a key or a comment, unlike most braces in prose and code. */
const OPENING = /\{\s*(?:["'“]|\/[/*]|\w+\s*:)/g;

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'a key or a text must be in double quotes',
  PropertyNameExpected: 'a key in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'the closing brace is missing',
  CloseBracketExpected: 'a closing bracket is missing',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a text is not closed on its line (write a line break as \\n)',
  InvalidEscapeCharacter: 'a backslash in a text must be written as \\\\',
  InvalidCharacter: 'a text holds a tab or another control character that is not escaped',
};

export interface SplitReply {
  prose: string;
  object?: unknown;
  /** Where there is no object but an attempt at one: its text, and what is wrong with it. */
  broken?: { source: string; problem: string };
}

interface SyntaxFault {
  code: ParseErrorCode;
  offset: number;
}

/** Where the object starts that ends `text`, found by walking back over its braces and strings. */
function startOfLastObject(text: string): number {
  let depth = 0;
  let inString = false;
  for (let index = text.length - 1; index >= 0; index--) {
    const character = text[index];
    if (character === '"' && !isEscaped(text, index)) inString = !inString;
    else if (!inString && character === '}') depth++;
    else if (!inString && character === '{' && --depth === 0) return index;
  }
  return -1;
}

function isEscaped(text: string, index: number): boolean {
  let backslashes = 0;
  while (text[index - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

/** An object that is some key's value belongs to a larger one, which is broken or was cut short. */
function isInner(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 1000), start).trimEnd();
  return /"\s*:\s*\[?$/.test(before.slice(-100)) && text.lastIndexOf('{', start - 1) >= 0;
}

function firstFault(source: string): SyntaxFault | undefined {
  let fault: SyntaxFault | undefined;
  function onError(code: ParseErrorCode, offset: number): never {
    fault = { code, offset };
    throw new SyntaxError('The parser would read on to the end.');
  }
  try {
    visit(source, { onError }, OPTIONS);
    return undefined;
  } catch {
    // Without a fault, the nesting was too deep for the stack.
    return fault ?? { code: 1, offset: source.length };
  }
}

function problemOf(source: string, { code, offset }: SyntaxFault): string {
  const name = printParseErrorCode(code);
  if (!firstFault(source.slice(0, offset))) return 'text follows the object';
  if (name === 'InvalidSymbol' && source[offset - 1] === '"') return 'a quote inside a text must be written as \\"';
  return PROBLEMS[name] ?? 'a value is malformed';
}

function describeFault(source: string, fault: SyntaxFault): string {
  const near = source.slice(Math.max(0, fault.offset - 30), fault.offset + 30).replace(/\s+/g, ' ');
  return `${problemOf(source, fault)}, at \`${near}\``;
}

function split(text: string, start: number): SplitReply {
  const prose = text
    .slice(0, start)
    .trimEnd()
    .replace(/`{3,10}\w{0,10}$/, '')
    .trim();
  return { prose, object: parse(text.slice(start), [], OPTIONS) };
}

/** The JSON object that ends a reply, bare or in a code fence, and the prose before it. It may have comments. */
export function splitReply(reply: string): SplitReply {
  const text = reply
    .trim()
    .replace(/`{3,10}$/, '')
    .trimEnd();
  const last = text.endsWith('}') ? startOfLastObject(text) : -1;
  if (last >= 0 && !isInner(text, last) && !firstFault(text.slice(last))) return split(text, last);

  // Quotes and braces in comments mislead the walk back, so each opening is also tried from the front.
  let furthest: { source: string; fault: SyntaxFault } | undefined;
  let readUpTo = 0;
  for (const { index } of text.matchAll(OPENING)) {
    if (index < readUpTo || isInner(text, index)) continue;
    const source = text.slice(index);
    const fault = firstFault(source);
    if (!fault) return split(text, index);
    readUpTo = index + fault.offset;
    if (fault.offset >= (furthest?.fault.offset ?? 0)) furthest = { source, fault };
  }
  const broken = furthest && { source: furthest.source, problem: describeFault(furthest.source, furthest.fault) };
  return { prose: reply.trim(), broken };
}
