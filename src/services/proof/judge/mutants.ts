// Puts small faults into the changed lines, and sees whether the tests that run them notice.
import { count } from '../../../base/text/count.ts';
import type { MutantResults } from '../../../core/schemas/evidence.ts';
import type { Judging } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { isLive } from './lines.ts';
import { type Mutant, NEAR_ROWS } from './mutant-order.ts';
import { MutantRuns } from './mutant-runs.ts';

export interface MutantOutcome {
  results: MutantResults | null;
  /** Why fewer were tried than the limit allows. */
  shortfall?: string;
}

type Tried = Mutant & { survives: boolean };

/** Whether `survivor` says all that `mutant` could: it is on the same line, skips the mutant's branch, or is the same fault close by. */
function isTold(mutant: Mutant, survivor: Tried): boolean {
  const { file, row, kind, change, branch: [first, last] = [row, row] } = survivor;
  if (!survivor.survives || file !== mutant.file) return false;
  const isSkipped = kind === 'never' && mutant.row >= first && mutant.row <= last;
  return row === mutant.row || isSkipped || (change === mutant.change && Math.abs(row - mutant.row) <= NEAR_ROWS);
}

/** Mutants of a file that the tests run only as `setup` built it would all survive. */
function* withoutDeadFiles(of: Comparison, tried: Tried[]): Judging<Tried[]> {
  const live = new Set(tried.filter(({ survives }) => !survives).map(({ file }) => file));
  for (const { file } of tried) if (!live.has(file) && (yield* isLive(of, file))) live.add(file);
  return tried.filter(({ file }) => live.has(file));
}

/** Tries mutants up to the limit on their number. Running out of time leaves the rest untried. */
export function* tryMutants(of: Comparison, mutants: Mutant[]): Judging<MutantOutcome> {
  if (mutants.length === 0) return { results: null };
  const runs = new MutantRuns(of, mutants);
  const all: Tried[] = [];
  let [overLimit, impossible] = [0, 0];
  for (const mutant of mutants) {
    if (all.some((survivor) => isTold(mutant, survivor))) continue;
    const hasRoom = all.length < of.survey.mutation.limit;
    const fate = hasRoom ? yield* runs.fateOf(mutant) : undefined;
    if (fate === 'killed' || fate === 'survived') all.push({ ...mutant, survives: fate === 'survived' });
    overLimit += Number(!hasRoom);
    impossible += Number(hasRoom && !fate);
  }
  const isRepeated = (mutant: Tried, index: number): boolean =>
    mutant.survives && all.slice(index + 1).some((later) => isTold(mutant, later));
  const tried = yield* withoutDeadFiles(
    of,
    all.filter((mutant, index) => !isRepeated(mutant, index)),
  );
  const survived = tried
    .filter(({ survives }) => survives)
    .map(({ file, row, change, kind, code }) => ({ file: file.path, line: row + 1, change, kind, code }))
    .sort((one, other) => one.file.localeCompare(other.file, 'en') || one.line - other.line);
  const untried =
    tried.length > 0
      ? `Hive could not try ${count(impossible, 'mutant')}.`
      : `No mutant was tried (${mutants.length} found).`;
  return {
    results: tried.length > 0 ? { tried: tried.length, survived, untried: overLimit + impossible } : null,
    shortfall: impossible > 0 ? `${untried} ${runs.shortfall}` : undefined,
  };
}
