import { randomUUID } from 'node:crypto';
import { briefOf } from '../../../base/text/brief.ts';
import { briefAsMarkdown, literal } from '../../../base/text/brief-markdown.ts';
import { clip } from '../../../base/text/clip.ts';
import { describeFinding } from '../../../base/text/findings.ts';
import { plain } from '../../../base/text/plain.ts';
import type { Remark } from '../../../core/schemas/finding.ts';
import type { RunResult } from '../../../core/schemas/run.ts';

/** These keep a summary well under GitHub's limit of 1 MiB. */
const MAX_ITEMS = 50;
const MAX_MESSAGE_CHARACTERS = 3000;

const shown = (text: string): string => clip(plain(text), MAX_MESSAGE_CHARACTERS);

/** The runner obeys lines of the log such as `::add-mask::`, and a test's output may hold one. This turns that off. */
export async function withoutWorkflowCommands<Result>(work: () => Promise<Result>): Promise<Result> {
  const token = randomUUID();
  process.stdout.write(`::stop-commands::${token}\n`);
  return work().finally(() => process.stdout.write(`::${token}::\n`));
}

export function annotation(level: 'error' | 'warning' | 'notice', { file, line, message }: Remark): string {
  const property = (value: string): string => value.replace(/[%\r\n:,]/g, encodeURIComponent);
  const place = `${file ? `,file=${property(file)}` : ''}${line ? `,line=${line}` : ''}`;
  return `::${level} title=Hive${place}::${shown(message).replace(/[%\r\n]/g, encodeURIComponent)}`;
}

function codeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

export function summaryOfError(message: string): string {
  return `## Hive check: not run\n\n${codeBlock(shown(message))}`;
}

/** `remarks` say what a reader can do about the result, and who approved what. What tests printed is in a code block. */
export function summaryOf(result: RunResult, comparison: string, remarks: string[]): string {
  const { status, failure, findings = [] } = result;
  const cause =
    failure && [failure.message, ...findings.slice(0, MAX_ITEMS).map(describeFinding)].map(shown).join('\n');
  const brief = { ...briefOf(result), changed: undefined };
  const paragraphs = [briefAsMarkdown(`Hive check: ${status}`, brief), cause && codeBlock(cause)];
  return [...paragraphs, ...[comparison, ...remarks].map(literal)].filter(Boolean).join('\n\n');
}
