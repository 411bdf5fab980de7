import type { Finding, Remark } from '../../core/schemas/finding.ts';
import { clip, firstLine } from './clip.ts';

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

export function describeFinding({ file, line, message }: Remark): string {
  return `${file ? `${file}${line ? `:${line}` : ''}: ` : ''}${message}`;
}

/** The error below a finding's first line, without the frames that lead to it. Pytest marks its error's lines. */
function causeOf({ message }: Remark): string {
  const lines = message.split('\n').slice(1);
  const marked = lines.filter((line) => line.startsWith('E  '));
  return (marked.length > 0 ? marked : lines.filter((line) => !/^\s*(at |❯ |File ")/.test(line))).join('\n').trim();
}

/** Of several failures with one error, only the first keeps it and its frames. */
function withEachCauseOnce(findings: Remark[]): Remark[] {
  const seen = new Map<string, string>();
  return findings.map((finding) => {
    const [cause, first] = [causeOf(finding), firstLine(finding.message, 300)];
    const earlier = seen.get(cause);
    if (cause && !earlier) seen.set(cause, first);
    return earlier && finding.message.length >= REPEAT.characters
      ? { ...finding, message: `${first} [the same error as: ${firstLine(earlier, 60)}]` }
      : finding;
  });
}

export function describeFindings(findings: Remark[]): string {
  return clip(collapseRepeats(bullets(withEachCauseOnce(findings).map(describeFinding))), MAX_FINDINGS_CHARACTERS);
}

/** For a person, or for an agent that can run the tests itself. */
export function describeMainFindings(findings: Finding[]): string {
  return describeFindings(findings.filter(({ supplementary }) => !supplementary));
}
