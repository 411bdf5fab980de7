import { UsageError } from '../../core/errors.ts';
import { firstLine } from './clip.ts';
import { plain } from './plain.ts';

/** Leaves room for the plan and the diff in the smallest prompt that an agent program accepts. */
export const MAX_TASK_BYTES = 600_000;

export function checkTaskText(text: string): void {
  if (!text.trim()) throw new UsageError('The text is empty.');
  if (text.includes('\0')) throw new UsageError('The text holds NUL bytes. Save it as UTF-8.');
  if (Buffer.byteLength(text) > MAX_TASK_BYTES) {
    throw new UsageError(`The text is larger than the limit of ${MAX_TASK_BYTES} bytes.`, {
      inTerminal: 'Shorten it.',
    });
  }
}

export function titleOf(task: string): string {
  return firstLine(plain(task.trim().slice(0, 1000)).replace(/^#+\s+/, ''), 72) || 'Untitled task';
}
