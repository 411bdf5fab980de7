import type { Finding } from '../../core/schemas/finding.ts';
import { clip } from './clip.ts';

const MAX_FINDINGS_CHARACTERS = 30_000;

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function describeFindings(findings: Finding[]): string {
  const lines = findings.map(
    ({ file, line, message }) => `${file ? `${file}${line ? `:${line}` : ''}: ` : ''}${message}`,
  );
  return clip(bullets(lines), MAX_FINDINGS_CHARACTERS);
}
