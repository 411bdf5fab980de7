import type { CodeFile } from '../changed-code.ts';
import { hasRun, type Reach } from '../lines/read-lines.ts';
import { withSyntax } from '../parse.ts';
import { type Fault, findFaults } from './faults.ts';

export interface Mutant extends Fault {
  file: CodeFile;
}

/** Takes the first of each list, then the second of each, and so on. */
function interleave<Item>(lists: Item[][]): Item[] {
  const longest = lists.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list.slice(index, index + 1))).flat();
}

/** Reorders a list so that every start of the result is spread over the whole. */
function spread<Item>(items: Item[]): Item[] {
  const half = Math.ceil(items.length / 2);
  return items.length < 3 ? items : interleave([spread(items.slice(0, half)), spread(items.slice(half))]);
}

async function mutantsByLine(file: CodeFile, reach: Reach): Promise<Mutant[][]> {
  // A fault in a line that no test runs would only say so again.
  const isUnreached =
    file.lines.some((line) => hasRun(line, reach) === false) && !file.lines.some((line) => hasRun(line, reach));
  const wanted = file.lines.filter((line) => hasRun(line, reach) ?? !(isUnreached && line.statements.length > 0));
  const rows = new Set(wanted.map(({ line }) => line - 1));
  const faults = await withSyntax(file.grammar.name, file.text, (root) =>
    findFaults(root, file.grammar.language, rows),
  );
  const byRow = new Map([...rows].map((row): [number, Mutant[]] => [row, []]));
  for (const fault of faults) byRow.get(fault.row)?.push({ ...fault, file });
  const lines = [...byRow.values()].filter(({ length }) => length > 0);
  return spread(lines.map((mutants) => mutants.sort((one, other) => one.rank - other.rank)));
}

/** Every mutant of the change, in the order in which to try them: each file and each line gets one before any gets two. */
export async function listMutants(files: CodeFile[], reach: Reach): Promise<Mutant[]> {
  const byFile: Mutant[][][] = [];
  for (const file of files) byFile.push(await mutantsByLine(file, reach));
  return interleave(interleave(byFile));
}
