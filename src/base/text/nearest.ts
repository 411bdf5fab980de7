import { distance } from 'fastest-levenshtein';

/** The sentence that follows "unknown name": the nearest valid one, or all of them if none is near. */
export function suggest(name: string, valid: readonly string[]): string {
  const ranked = valid
    .map((candidate) => ({ candidate, gap: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.gap - b.gap);
  const [nearest] = ranked;
  if (!nearest) return 'There are none.';
  if (nearest.gap <= Math.max(2, name.length / 3)) return `Did you mean "${nearest.candidate}"?`;
  return `Choose from: ${valid.join(', ')}.`;
}
