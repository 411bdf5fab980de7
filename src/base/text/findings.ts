import type { Finding } from '../../core/schemas/finding.ts';
import { clip } from './clip.ts';

const MAX_FINDINGS_CHARACTERS = 30_000;
/** Shorter repeats, such as the two values of a failed assertion, are easier to read where they stand. */
const REPEAT = { lines: 4, characters: 150 };

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Shortens each run of lines that has appeared before to its first line, as when many tests share a traceback. */
function collapseRepeats(text: string): string {
  const lines = text.split('\n');
  const trimmed = lines.map((line) => line.trim());
  const firstSeenAt = new Map<string, number>();
  const kept: string[] = [];
  for (let index = 0; index < lines.length; ) {
    const key = trimmed.slice(index, index + REPEAT.lines).join('\n');
    const earlier = firstSeenAt.get(key) ?? index;
    firstSeenAt.set(key, earlier);
    let length = 0;
    while (earlier + length < index && trimmed[earlier + length] === trimmed[index + length]) length++;
    const isRepeat =
      trimmed[index] &&
      length >= REPEAT.lines &&
      trimmed.slice(index, index + length).join('').length >= REPEAT.characters;
    kept.push(lines[index] ?? '', ...(isRepeat ? [`[… and the same ${length - 1} lines as above …]`] : []));
    index += isRepeat ? length : 1;
  }
  return kept.join('\n');
}

export function describeFinding({ file, line, message }: Finding): string {
  return `${file ? `${file}${line ? `:${line}` : ''}: ` : ''}${message}`;
}

export function describeFindings(findings: Finding[]): string {
  return clip(collapseRepeats(bullets(findings.map(describeFinding))), MAX_FINDINGS_CHARACTERS);
}
