/** What follows a title up to the first statement: parameters, and the brace or colon that opens the body. */
const OPENING = /^(?:,\s*(?:async\s*)?(?:function\b[^{]*\{|(?:\([^)]*\)|\w+)\s*=>\s*\{?)|\([^{]*(?:\{|:$))/;

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function indentOf(line: string): number {
  return line.search(/\S/);
}

/** Splits a title such as `test_sum[1-2]` or `TestSum/small` into the function's name and the case. */
export function partsOf(title: string): { stem: string; rest: string } {
  const [, stem = title, rest = ''] = /^(\w+)([[(].*|(?<=^Test\w*)\/.*)$/.exec(title) ?? [];
  return { stem, rest };
}

function statementsOf(head: string, below: string[]): string[] {
  const rest = head.replace(OPENING, '').trim();
  if (below.length > 0) return [rest, ...below.map((line) => line.slice(indentOf(below[0] ?? '')))];
  const opensBlock = OPENING.exec(head)?.[0].endsWith('{');
  return [rest.replace(opensBlock ? /\s*\}\)?;?$/ : /\);?$/, '')];
}

/**
 * The body of each test with this title, one statement to a line and with a line break at both ends. A body is what is
 * indented further than its title, which holds for formatted code in any language.
 */
export function bodiesOf(source: string, title: string): string[] {
  const quoted = `\\(\\s*(['"\`])${escaped(title)}\\1`;
  const declared = `\\b(?:def|fn|func|fun|void) +\`?${escaped(partsOf(title).stem)}\`?(?=\\()`;
  const pattern = new RegExp(`(?:${quoted}|${declared})(?<head>.*)`);
  const lines = source.split(/\r?\n/).filter((line) => line.trim() !== '');
  return lines.flatMap((line, index) => {
    const head = pattern.exec(line)?.groups?.head;
    if (head === undefined || /^\s*(\/\/|#(?!\[)|\*)/.test(line)) return [];
    const after = lines.slice(index + 1);
    const end = after.findIndex((next) => indentOf(next) <= indentOf(line));
    const statements = statementsOf(head.trimEnd(), end < 0 ? after : after.slice(0, end));
    const text = statements.filter(Boolean).map((each) => each.replace(/;?\s*$/, ''));
    return text.length > 0 ? [`\n${text.join('\n')}\n`] : [];
  });
}
