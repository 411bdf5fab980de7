import { graftParts, type Part } from '../../source/parts.ts';

/** Comments and literals, in which a brace means nothing. */
const INERT = /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/gu;
export const TEST_ATTRIBUTE =
  /#\s*\[\s*(cfg\s*\(\s*(all\s*\((?:[^()]*,)?\s*)?test\b|(\w+::)*(test|rstest|test_case)\b)/;

interface Item extends Part {
  /** For a module written in place: its name, and where its body starts and ends in `text`. */
  module?: { name: string; start: number; end: number };
}

function itemOf(text: string, masked: string): Item {
  const body = masked.indexOf('{');
  const head = body < 0 ? masked : masked.slice(0, body);
  const [, kind, name = ''] = /\b(mod|fn)\s+(\w+)/.exec(head) ?? [];
  if (TEST_ATTRIBUTE.test(head)) return { text, key: name };
  if (kind !== 'mod' || body < 0) return { text };
  return { text, module: { name, start: body + 1, end: masked.length - 1 } };
}

function itemsOf(source: string): Item[] {
  const masked = source.replace(INERT, (text) => ' '.repeat(text.length));
  const items: Item[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: mark, index } of masked.matchAll(/[{[(]|\}(?:\s*;)?|[\]);]/g)) {
    if ('{[('.includes(mark)) depth++;
    else if (mark !== ';') depth--;
    const end = index + mark.length;
    const endsItem = /^[};]/.test(mark) || (mark === ']' && /^\s*#!/.test(masked.slice(start, end)));
    if (depth > 0 || !endsItem) continue;
    items.push(itemOf(source.slice(start, end), masked.slice(start, end)));
    start = end;
  }
  return [...items, { text: source.slice(start) }];
}

/** Rust keeps unit tests in source files, as items marked `#[cfg(test)]` or `#[test]`. */
export function graftRust(code: string, tests: string): string {
  const wanted = itemsOf(tests);
  const present = itemsOf(code).map((item): Part => {
    const { text, module } = item;
    if (!module) return item;
    const other = wanted.find((each) => each.module?.name === module.name);
    const body = graftRust(
      text.slice(module.start, module.end),
      other?.text.slice(other.module?.start, other.module?.end) ?? '',
    );
    return { text: text.slice(0, module.start) + body + text.slice(module.end) };
  });
  return graftParts(present, wanted);
}
