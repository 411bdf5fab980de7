import type { Node } from '@vscode/tree-sitter-wasm';
import { applySplices, childrenOf, insert, type Splice } from '../../source/language.ts';
import { withSyntax } from '../../source/parse.ts';
import { attributesOf, isForTests } from './language.ts';

/** By the path of each item or body in a file. */
interface Places {
  tests: Map<string, Splice>;
  docs: Map<string, Splice>;
  bodyEnds: Map<string, number>;
}

function collect(places: Places, text: string, list: Node, path: string): Places {
  const between = (start: number, end: number): Splice => ({ start, end, text: text.slice(start, end) });
  places.bodyEnds.set(path, path ? list.endIndex - 1 : text.length);
  for (const item of childrenOf(list).filter(({ type }) => !type.endsWith('attribute_item'))) {
    const body = item.childForFieldName('body');
    const name = item.childForFieldName('name')?.text ?? text.slice(item.startIndex, (body ?? item).startIndex);
    let key = `${path}\0${name}`;
    while (places.tests.has(key) || places.docs.has(key)) key += '+';
    const start = (attributesOf(item)[0] ?? item).startIndex;
    const docs = attributesOf(item).filter((node) => node.text.startsWith('///'));
    if (isForTests(item)) {
      places.tests.set(key, between(start, item.endIndex));
      continue;
    }
    places.docs.set(key, between(docs[0]?.startIndex ?? start, docs.at(-1)?.endIndex ?? start));
    if (body?.type === 'declaration_list') collect(places, text, body, key);
  }
  return places;
}

function placesOf(text: string): Promise<Places> {
  const empty = { tests: new Map(), docs: new Map(), bodyEnds: new Map() };
  return withSyntax('rust', text, (root) => collect(empty, text, root, ''));
}

/** The fenced examples of a doc comment, without its prose. */
function examplesOf({ text }: Splice): string {
  return text
    .split('```')
    .filter((_, index) => index % 2)
    .join();
}

/** Rust keeps tests in source files: as items marked `#[cfg(test)]` or `#[test]`, and as examples in doc comments. */
export async function graftRust(code: string, tests: string): Promise<string> {
  const [present, wanted] = [await placesOf(code), await placesOf(tests)];
  const replaced = [...present.tests].map(([key, place]) => ({ ...place, text: wanted.tests.get(key)?.text ?? '' }));
  const added = [...wanted.tests].flatMap(([key, { text }]) => {
    const end = present.bodyEnds.get(key.slice(0, key.lastIndexOf('\0')));
    return present.tests.has(key) || end === undefined ? [] : insert(end, `\n${text}\n`);
  });
  const docs = [...present.docs].flatMap(([key, place]) => {
    const other = wanted.docs.get(key);
    return other && examplesOf(other) !== examplesOf(place) ? { ...place, text: other.text } : [];
  });
  return applySplices(code, [...replaced, ...added, ...docs]);
}
