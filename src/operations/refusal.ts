import { clip } from '../base/text/clip.ts';
import { describeMainFindings } from '../base/text/findings.ts';
import type { Setback } from '../core/engine.ts';

/** Why `apply` or `verify` said no. */
export interface RefusedChange {
  failure: { kind: Setback['kind']; message: string; details: string };
  /** The changed files that would pass with the user's approval. */
  needsApproval?: string[];
}

export function refusalOf(setback: Setback): RefusedChange {
  const { kind, message } = setback;
  const { findings = [], needsApproval } = setback.outcome === 'rejected' ? setback : {};
  return { failure: { kind, message, details: clip(describeMainFindings(findings), 4000) }, needsApproval };
}
