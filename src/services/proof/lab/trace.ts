// Prepares a run so that it tells which changed statements it runs. judge/lines.ts lists the facts.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { injectedPath } from '../../../base/process/injected.ts';
import type { CheckLocation } from '../../ecosystems/location.ts';
import { grammarOf } from '../../ecosystems/table.ts';
import { applySplices } from '../../source/language.ts';
import { withSyntax } from '../../source/parse.ts';
import type { CodeFile, Statement } from '../survey/changed-code.ts';

/** The file's text, in which each of these statements makes the entry `ran-ID` in `folder` when it runs. */
export async function withMarks({ path, text }: CodeFile, statements: Statement[], folder: string): Promise<string> {
  const grammar = grammarOf(path);
  if (!grammar) return text;
  return withSyntax(grammar.name, text, (root) => {
    const marks = statements.flatMap(({ id, type, start, end }) => {
      let node = root.descendantForIndex(start, end);
      while (node && node.type !== type) node = node.parent;
      return node ? [{ node, id, path: JSON.stringify(join(folder, `ran-${id}`)) }] : [];
    });
    return applySplices(text, grammar.language.mark(marks, root));
  });
}

/** What a tracer finds in `NAME.json`: by absolute path, each file's text and the statements to follow. */
function listOf(files: CodeFile[], checkout: string): object {
  const entries = files.map(({ path, text, statements }) => [
    join(checkout, path),
    { text, statements: statements.filter(({ impliedBy }) => impliedBy === undefined) },
  ]);
  return { checkout, files: Object.fromEntries(entries) };
}

/** Compilers build from marked copies. The list has the form that Go's `-overlay` takes. */
async function overlayOf(files: CodeFile[], checkout: string, folder: string): Promise<object> {
  const replaced: Record<string, string> = {};
  for (const [index, file] of files.entries()) {
    const copy = join(folder, `${index}.${file.tracer}`);
    await writeFile(copy, await withMarks(file, file.statements, join(folder, 'facts')));
    replaced[join(checkout, file.path)] = copy;
  }
  return { Replace: replaced };
}

/** Returns what the run needs before the values of its variables. The tracers write into `facts` in `folder`. */
export async function startTrace(
  all: CodeFile[],
  { directory, files }: CheckLocation,
  folder: string,
): Promise<Record<string, string>> {
  const variables: Record<string, string> = {};
  for (const tracer of new Set(
    all.flatMap(({ tracer, statements }) => (tracer && statements.length > 0 ? tracer : [])),
  )) {
    const own = all.filter((file) => file.tracer === tracer && file.statements.length > 0);
    const list =
      tracer === 'go' || tracer === 'rust' ? await overlayOf(own, directory, folder) : listOf(own, directory);
    await writeFile(join(folder, `${tracer}.json`), JSON.stringify(list));
    variables[`HIVE_${tracer.toUpperCase()}_LINES`] = folder;
  }
  if (!variables.HIVE_NODE_LINES) return variables;
  await writeFile(join(folder, 'tracked.json'), JSON.stringify([...files]));
  const tracer = injectedPath('services/ecosystems/node/injected/lines/trace.cjs');
  return { ...variables, NODE_OPTIONS: `--require ${JSON.stringify(tracer)} ` };
}
