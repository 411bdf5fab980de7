import type { MutantResults } from '../../../../core/schemas/evidence.ts';
import { applySplices } from '../../../source/language.ts';
import { isLive, type Trials } from '../trials.ts';
import type { Verdict } from '../verdict.ts';
import type { Mutant } from './choose.ts';

export interface Plan {
  /** In the order in which to try them. */
  mutants: Mutant[];
  limit: number;
  /** What one run of all tests takes. */
  trialMs: number;
  /** Test files to run before all others. */
  nearest?: string[];
}

/** Time is kept for a run without a mutant, which shows that the tests still pass in this checkout. */
const RESERVED_RUNS = 1.5;

/** The least time in which one mutant can survive. */
export function leastBudgetMs(trialMs: number): number {
  return trialMs * (1 + RESERVED_RUNS);
}

interface Tally {
  /** In the order in which they were tried. */
  tried: (Mutant & { survives: boolean; ranAll: boolean })[];
  untried: number;
}

/** A mutant survives only the whole suite, since a test may depend on code that it did not run itself. */
async function tryOne(
  trials: Trials,
  mutant: Mutant,
  { trialMs, nearest }: Plan,
): Promise<{ verdict: Verdict; ranAll: boolean }> {
  const { file, row, change } = mutant;
  const what = `a mutant of ${file.path}:${row + 1}: ${change}`;
  const texts = new Map([[file.path, applySplices(file.text, [mutant])]]);
  const reservedMs = trialMs * RESERVED_RUNS;
  const first = nearest ? await trials.run(what, texts, reservedMs, nearest) : 'passed';
  const ranAll = first === 'passed';
  return { verdict: ranAll ? await trials.run(what, texts, reservedMs) : first, ranAll };
}

async function tryInOrder(trials: Trials, plan: Plan): Promise<Tally> {
  const { mutants, limit } = plan;
  const tried: Tally['tried'] = [];
  let left = mutants;
  for (let next = left[0]; next && tried.length < limit; next = left[0]) {
    const { file, row } = next;
    const { verdict, ranAll } = await tryOne(trials, next, plan);
    if (verdict === 'late') break;
    const survives = verdict === 'passed';
    if (verdict !== 'refused') tried.push({ ...next, survives, ranAll });
    // One survivor says enough about its line.
    left = left.slice(1).filter((other) => !(survives && other.file === file && other.row === row));
  }
  return { tried, untried: left.length };
}

/** Tries mutants until the limit has counted or the time is up. */
export async function tryMutants(trials: Trials, plan: Plan): Promise<MutantResults | null> {
  let { tried, untried } = await tryInOrder(trials, plan);
  // Tests that cannot run twice in one checkout would seem to notice every fault.
  const noticing = tried.some(({ survives, ranAll }) => ranAll && !survives) ? undefined : plan.nearest;
  const mayBeSpent = tried.at(-1)?.survives === false;
  if (mayBeSpent && (await trials.run('the tests without a mutant', new Map(), 0, noticing)) === 'failed') return null;
  for (const file of new Set(tried.map((mutant) => mutant.file))) {
    if (tried.some((mutant) => mutant.file === file && !mutant.survives) || (await isLive(trials, file.path))) continue;
    tried = tried.filter((mutant) => mutant.file !== file);
  }
  const survived = tried
    .filter(({ survives }) => survives)
    .map(({ file, row, change }) => ({ file: file.path, line: row + 1, change }))
    .sort((one, other) => one.file.localeCompare(other.file, 'en') || one.line - other.line);
  return tried.length > 0 ? { tried: tried.length, survived, untried } : null;
}
