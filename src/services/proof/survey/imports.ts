import { posix } from 'node:path';
import { grammarOf } from '../../ecosystems/table.ts';
import { withSyntax } from '../../source/parse.ts';
import type { Tree } from '../../source/tree.ts';

/** Without the endings that an import may leave out. A Go file is imported with its folder. */
function moduleOf(path: string): string {
  return path.replace(/\/((index|__init__|mod)\.\w+|[^/]+\.go)$|\.\w+$/, '');
}

function leadsTo(from: string, name: string, path: string): boolean {
  if (name.startsWith('.')) {
    const wanted = posix.join(posix.dirname(from), name).replace(/\/$/, '');
    return [wanted, wanted.replace(/\.[cm]?jsx?$/, '')].some((each) =>
      [path, moduleOf(path), path.replace(/\.\w+$/, '')].includes(each),
    );
  }
  // Search paths and aliases such as `@/` are unknown here, so the ends are compared.
  const [module, wanted] = [`/${moduleOf(path)}`, `/${name.replace(/^[@~#]\w*\//, '')}`];
  return posix.extname(from) === '.go' ? wanted.endsWith(module) : module.endsWith(wanted);
}

/** Those of `candidates` that a file imports, each with the name that it imports it by. */
export async function importedBy(
  tree: Tree,
  from: string,
  candidates: string[],
): Promise<[path: string, name: string][]> {
  const grammar = grammarOf(from);
  if (!grammar || candidates.length === 0) return [];
  const names = await withSyntax(grammar.name, await tree.read(from), grammar.language.importsOf);
  return names.flatMap((name) =>
    candidates.filter((path) => leadsTo(from, name, path)).map((path): [string, string] => [path, name]),
  );
}
