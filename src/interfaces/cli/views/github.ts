import { randomUUID } from 'node:crypto';
import { clip } from '../../../base/text/clip.ts';
import { describeFinding } from '../../../base/text/findings.ts';
import { plain } from '../../../base/text/plain.ts';
import { describeDepth, NOTHING_TURNED_GREEN } from '../../../core/gaps.ts';
import type { Finding } from '../../../core/schemas/finding.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { literal } from '../../../services/receipts/render.ts';
import { lines } from '../terminal.ts';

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

export function annotation(level: 'error' | 'warning' | 'notice', { file, line, message }: Finding): string {
  const property = (value: string): string => value.replace(/[%\r\n:,]/g, encodeURIComponent);
  const place = `${file ? `,file=${property(file)}` : ''}${line ? `,line=${line}` : ''}`;
  return `::${level} title=Hive${place}::${shown(message).replace(/[%\r\n]/g, encodeURIComponent)}`;
}

function codeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

function section(heading: string, items: string[] = []): string | false {
  const more = items.length > MAX_ITEMS ? [`and ${items.length - MAX_ITEMS} more`] : [];
  const text = [...items.slice(0, MAX_ITEMS).map(shown), ...more].join('\n');
  return items.length > 0 && `\n### ${literal(heading)}\n\n${codeBlock(text)}`;
}

export function summaryOfError(message: string): string {
  return `## Hive check: not run\n\n${codeBlock(shown(message))}`;
}

/** `advice` says what a reader can do about the result. All text from tests and users is in code blocks. */
export function summaryOf(result: RunResult, comparison: string, advice?: string, approver?: string): string {
  const { status, failure, findings = [], proof, notChecked } = result;
  return lines(
    `## Hive check: ${status}${failure ? ` (${failure.kind})` : ''}\n`,
    codeBlock(shown(lines(comparison, failure?.message))),
    advice && `\n${literal(advice)}`,
    section('Findings', findings.map(describeFinding)),
    section('Failed before, pass now', proof?.redToGreen),
    proof?.redToGreen.length === 0 && `\n${NOTHING_TURNED_GREEN}`,
    section('What the tests hold', proof ? describeDepth(proof) : []),
    section('Old tests were edited in', proof?.editedTests),
    section(`Changed tests${approver ? `, approved by ${approver}` : ''}`, proof?.testChanges),
    section('Not checked', notChecked),
  );
}
