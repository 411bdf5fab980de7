import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readUserFile } from '../../base/text/read.ts';
import { MAX_TASK_BYTES } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { GlobalOptions } from './terminal.ts';

/** A task, a follow-up or a plan from a file; `-` is stdin. */
export function readTextFile(file: string, { C = '.' }: GlobalOptions): Promise<string> {
  return readUserFile(file === '-' ? file : resolve(C, file), MAX_TASK_BYTES);
}

/** The typed words, then the file's text. Undefined if there is neither. */
export async function readText(
  words: string[],
  options: GlobalOptions & { file?: string },
): Promise<string | undefined> {
  if (words.join() === '-') throw new UsageError('To read the text from standard input, use "--file -".');
  const parts = [
    ...(words.length > 0 ? [words.join(' ')] : []),
    ...(options.file === undefined ? [] : [await readTextFile(options.file, options)]),
  ];
  return parts.length > 0 ? parts.join('\n\n') : undefined;
}

/** Asks on the terminal. Undefined if the user backs out. */
export async function askText(message: string): Promise<string | undefined> {
  const { isCancel, text } = await import('@clack/prompts');
  const answer = await text({
    message,
    validate: (typed) => (typed?.trim() ? undefined : 'Type something, or press Escape.'),
  });
  return isCancel(answer) ? undefined : answer;
}

/** Returns the chosen label. Undefined if the user backs out. */
export async function askChoice(message: string, labels: string[]): Promise<string | undefined> {
  const { isCancel, select } = await import('@clack/prompts');
  const chosen = await select({ message, options: labels.map((value) => ({ value })) });
  return isCancel(chosen) ? undefined : chosen;
}

/** Lets the user edit a text in their editor. Undefined if the editor fails. */
export async function editText(text: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'hive-'));
  const file = join(folder, 'plan.md');
  try {
    writeFileSync(file, `${text}\n`);
    // As in git, the variable may hold arguments, so a shell reads it.
    const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
    const { status } = spawnSync(`${editor} "${file}"`, { shell: true, stdio: 'inherit' });
    return status === 0 ? await readUserFile(file, MAX_TASK_BYTES) : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function attachedFiles({ attach, C = '.' }: GlobalOptions & { attach?: unknown[] }): string[] | undefined {
  return attach?.map((file) => resolve(C, String(file)));
}
