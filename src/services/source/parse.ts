import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';

const IS_SOURCE = import.meta.url.endsWith('.ts');
const FOLDER = new URL(
  IS_SOURCE ? '../../../node_modules/@vscode/tree-sitter-wasm/wasm/' : 'grammars/',
  import.meta.url,
);

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

function pathOf(name: string): string {
  return fileURLToPath(new URL(name, FOLDER));
}

async function loadRuntime(): Promise<typeof TreeSitter> {
  const loaded: typeof TreeSitter = createRequire(import.meta.url)(pathOf(`tree-sitter.${IS_SOURCE ? 'js' : 'cjs'}`));
  await loaded.Parser.init({ locateFile: pathOf });
  return loaded;
}

async function loadParser(grammar: string): Promise<TreeSitter.Parser> {
  runtime ??= loadRuntime();
  const { Parser, Language } = await runtime;
  return new Parser().setLanguage(await Language.load(pathOf(`tree-sitter-${grammar}.wasm`)));
}

/** Lends the syntax tree of a text. Its nodes live outside the garbage collector's reach, and end with `use`. */
export async function withSyntax<Result>(
  grammar: string,
  text: string,
  use: (root: TreeSitter.Node) => Result,
): Promise<Result> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`The parser for ${grammar} gave no result.`);
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}
