// Edits that leave every other byte of a JSON file as it is. The `modify` of jsonc-parser reformats the lines that it
// touches, and drops the comments beside a value that it removes.

import { applyEdits, type Node, visit } from 'jsonc-parser';

const endOf = ({ offset, length }: Node): number => offset + length;

function commaBetween(text: string, from: number, to: number): number | undefined {
  const commas: number[] = [];
  visit(text, { onSeparator: (_, offset) => void commas.push(offset) }, { allowTrailingComma: true });
  return commas.find((offset) => offset >= from && offset < to);
}

function depthOf({ parent, type }: Node): number {
  return (parent ? depthOf(parent) : 0) + (type === 'property' ? 0 : 1);
}

/** Adds `value` to the end of an array, or with `key` to the end of an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
  const lineAt = (depth: number): string => newline + unit.repeat(depth);
  const depth = depthOf(container);
  const member = `\n${key ? `"${key}": ` : ''}${JSON.stringify(value, null, unit)}`.replaceAll('\n', lineAt(depth));
  const close = endOf(container) - 1;
  const offset = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  if (!last) return before + member + (offset === close ? lineAt(depth - 1) : '') + after;
  if (commaBetween(text, endOf(last), close) !== undefined) return `${before}${member},${after}`;
  return `${text.slice(0, endOf(last))},${before.slice(endOf(last))}${member}${after}`;
}

/** Removes an array's item or an object's property, with its comma. */
export function remove(text: string, container: Node, member: Node): string {
  const siblings = container.children ?? [];
  const index = siblings.indexOf(member);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const comma =
    commaBetween(text, endOf(member), next?.offset ?? endOf(container)) ??
    (previous && commaBetween(text, endOf(previous), member.offset));
  const before = text.slice(0, member.offset).trimEnd();
  // The line break before the member may be what ends a comment.
  const needsBreak = /\/\/.*$/.test(before) && !/^,?\r?\n/.test(text.slice(endOf(member)));
  const offset = needsBreak ? member.offset : before.length;
  return applyEdits(text, [
    { offset, length: endOf(member) - offset, content: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}
