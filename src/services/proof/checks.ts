import picomatch from 'picomatch';
import type { CheckSettings, ProofSettings } from '../checkouts/settings.ts';
import { checksOf } from '../ecosystems/detect.ts';
import type { Tree } from '../source/tree.ts';

export interface Check extends Exclude<CheckSettings, string> {
  name: string;
}

export function listChecks(checks: Record<string, CheckSettings>): Check[] {
  return Object.entries(checks).map(([name, check]) => ({
    name,
    ...(typeof check === 'string' ? { run: check } : check),
  }));
}

/** The configured checks, or else those that the first tree with any has. */
export async function findChecks({ checks }: ProofSettings, ...trees: Tree[]): Promise<Check[]> {
  if (checks) return listChecks(checks);
  for (const tree of trees) {
    const detected = listChecks(await checksOf(tree));
    if (detected.length > 0) return detected;
  }
  return [];
}

/** A path that names a folder stands for all in it. */
export function isDue({ paths }: Check, changed: string[]): boolean {
  const globs = paths?.flatMap((path) => [path, `${path.replace(/\/$/, '')}/**`]);
  return !globs || changed.some((path) => picomatch.isMatch(path, globs, { dot: true }));
}
