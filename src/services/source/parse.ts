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

/** The grammar of a Vue or Svelte file, of which only the scripts are read. */
export const COMPONENT = 'component';
const SCRIPT = /(<script\b(?:"[^"]*"|[^>])*>)([\s\S]*?)(?=<\/script>)/;

/** Blanks out all else, so that each part of a script keeps its place. */
export function scriptsOf(text: string): string {
  return text
    .split(SCRIPT)
    .map((part, index) => (index % 3 === 2 ? part : part.replace(/[^\r\n]/g, ' ')))
    .join('');
}

/** Lends the syntax tree of a text. Its nodes live outside the garbage collector's reach, and end with `use`. */
export async function withSyntax<Result>(
  grammar: string,
  text: string,
  use: (root: TreeSitter.Node) => Result,
): Promise<Result> {
  if (grammar === COMPONENT) return withSyntax('typescript', scriptsOf(text), use);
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
