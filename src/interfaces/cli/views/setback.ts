import { clip } from '../../../base/text/clip.ts';
import { describeFindings } from '../../../base/text/findings.ts';
import type { Setback } from '../../../core/engine.ts';
import { indent, lines, paint } from '../terminal.ts';

export interface Refusal {
  failure: { kind: Setback['kind']; message: string; details: string };
}

export function refusalOf(setback: Setback): Refusal {
  const details = setback.outcome === 'rejected' ? clip(describeFindings(setback.findings), 4000) : '';
  return { failure: { kind: setback.kind, message: setback.message, details } };
}

export function renderRefusal(heading: string, { failure }: Refusal): string {
  return lines(`${paint('red', heading)}: ${failure.message}`, indent(failure.details) || null);
}
