import type { MutantResults } from '../../../../core/schemas/evidence.ts';
import { applySplices } from '../languages/language.ts';
import { isLive, type Trials } from '../trials.ts';
import type { Mutant } from './choose.ts';

interface Tally {
  /** In the order in which they were tried. */
  tried: (Mutant & { survives: boolean })[];
  untried: number;
}

async function tryInOrder(trials: Trials, mutants: Mutant[], limit: number, reservedMs: number): Promise<Tally> {
  const tried: Tally['tried'] = [];
  let left = mutants;
  for (let next = left[0]; next && tried.length < limit; next = left[0]) {
    const { file, row, change } = next;
    const texts = new Map([[file.path, applySplices(file.text, [next])]]);
    const verdict = await trials.run(`a mutant of ${file.path}:${row + 1}: ${change}`, texts, reservedMs);
    if (verdict === 'late') break;
    const survives = verdict === 'passed';
    if (verdict !== 'refused') tried.push({ ...next, survives });
    // One survivor says enough about its line.
    left = left.slice(1).filter((other) => !(survives && other.file === file && other.row === row));
  }
  return { tried, untried: left.length };
}

/** Tries mutants in their order until `limit` have counted or the time is up. `trialMs` is what one run takes. */
export async function tryMutants(
  trials: Trials,
  mutants: Mutant[],
  limit: number,
  trialMs: number,
): Promise<MutantResults | null> {
  let { tried, untried } = await tryInOrder(trials, mutants, limit, trialMs * 1.5);
  // Tests that cannot run twice in one checkout would seem to notice every fault.
  if (tried.at(-1)?.survives === false && (await trials.run('the tests without a mutant', new Map())) === 'failed')
    return null;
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
