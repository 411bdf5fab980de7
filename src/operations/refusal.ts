import { clip } from '../base/text/clip.ts';
import { describeFindings } from '../base/text/findings.ts';
import { UNAPPROVED } from '../core/approvals.ts';
import type { Setback } from '../core/engine.ts';

/** Why `apply` or `verify` said no. */
export interface RefusedChange {
  failure: { kind: Setback['kind']; message: string; details: string };
  /** The changed files that would pass with the user's approval. */
  needsApproval?: string[];
}

export function refusalOf(setback: Setback): RefusedChange {
  const { kind, message } = setback;
  const findings = setback.outcome === 'rejected' ? setback.findings : [];
  const files = kind === 'tampering' && message.endsWith(UNAPPROVED) ? findings.flatMap(({ file }) => file ?? []) : [];
  const failure = { kind, message, details: clip(describeFindings(findings), 4000) };
  return { failure, needsApproval: files.length > 0 ? files : undefined };
}
