import { isMigration } from '../../source/migration.ts';
import type { CodeFile } from '../survey/changed-code.ts';
import type { Fault } from '../survey/faults.ts';
import { hasRun, type Reach } from './lines.ts';

export const NEAR_ROWS = 3;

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

/** Groups lines that are close together, so that a lone edit is not crowded out by a large one. */
function placesOf(lines: Mutant[][]): Mutant[][][] {
  const places: Mutant[][][] = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const line of lines) {
    const row = line[0]?.row ?? 0;
    if (row - last > NEAR_ROWS) places.push([]);
    places.at(-1)?.push(line);
    last = row;
  }
  return places;
}

function mutantsByLine(file: CodeFile, reach: Reach): Mutant[][] {
  // Skips lines that no test runs, and conditions of branches that none enters: they are reported as gaps already.
  const isUnreached =
    file.lines.some((line) => hasRun(line, reach) === false) && !file.lines.some((line) => hasRun(line, reach));
  function guardsUnrunBranch({ row, branch }: Fault): boolean {
    const inside = branch
      ? file.lines.filter(({ line }) => line - 1 > row && line - 1 >= branch[0] && line - 1 <= branch[1])
      : [];
    return inside.length > 0 && inside.every((line) => hasRun(line, reach) === false);
  }
  const wanted = file.lines.filter((line) => !line.isExcluded && (hasRun(line, reach) ?? !isUnreached));
  const byRow = new Map(wanted.map(({ line }): [number, Mutant[]] => [line - 1, []]));
  // A migration's texts are names of its own, which no test should repeat.
  const faults = file.faults.filter(({ kind }) => kind !== 'text' || !isMigration(file.path));
  for (const fault of faults) if (!guardsUnrunBranch(fault)) byRow.get(fault.row)?.push({ ...fault, file });
  const lines = [...byRow.values()].filter(({ length }) => length > 0);
  for (const mutants of lines) mutants.sort((one, other) => one.rank - other.rank);
  return interleave(spread(placesOf(lines)).map(spread));
}

/** Every mutant of the change, in the order in which to try them: each file and each line gets one before any gets two. */
export function listMutants(files: CodeFile[], reach: Reach): Mutant[] {
  return interleave(interleave(files.map((file) => mutantsByLine(file, reach))));
}
