import { graftParts, type Part } from '../../source/parts.ts';

/** A statement about test tasks or source sets. A block of several lines ends at the brace that is indented as it is. */
const TEST_STATEMENT =
  /^([ \t]*)((?:test|testing|sourceSets)\b(?=[ \t]*[.{])|tasks\b[^{\n]*?\b[tT]est\b)(?:.*\{[ \t]*\r?\n[\s\S]*?^\1\}.*|.*)\r?\n?/gm;

function partsOf(script: string): Part[] {
  const parts: Part[] = [];
  let at = 0;
  for (const { 0: text, 1: indent, 2: head, index } of script.matchAll(TEST_STATEMENT)) {
    const key = `${indent}${head}`;
    const earlier = parts.filter((part) => part.key?.startsWith(`${key}#`)).length;
    parts.push({ text: script.slice(at, index) }, { text, key: `${key}#${earlier}` });
    at = index + text.length;
  }
  return [...parts, { text: script.slice(at) }];
}

/** The blocks that steer tests are test configuration; plugins, versions and dependencies are not. */
export function graftGradle(code: string, tests: string): string {
  return graftParts(partsOf(code), partsOf(tests));
}
