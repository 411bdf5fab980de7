import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { plain } from '../base/text/plain.ts';
import { messageOf } from '../core/errors.ts';
import type { Secrets } from '../services/config/secrets.ts';

const MAX_LOG_CHARACTERS = 10_000_000;
const MAX_LINE_CHARACTERS = 100_000;

export function logFileOf(logsFolder: string, run: string, key: string): string {
  return join(logsFolder, run, `${key.replaceAll('/', '~')}.log`);
}

/** A step's output. It is written by whole lines, so that a secret split over two chunks is still hidden. */
export class StepLog {
  readonly #file: string;
  readonly #secrets: Secrets;
  #pending = '';
  #written = 0;
  /** Why the log is incomplete. Writing happens in stream handlers, where a throw would end Hive. */
  error: string | undefined;

  constructor(file: string, secrets: Secrets) {
    this.#file = file;
    this.#secrets = secrets;
  }

  write(text: string): void {
    if (this.#written > MAX_LOG_CHARACTERS) return;
    this.#pending += text;
    if (this.#pending.length > MAX_LINE_CHARACTERS && !text.includes('\n')) {
      this.#pending = this.#secrets.hide(this.#pending);
      this.#append(this.#pending.length - (this.#secrets.values[0]?.length ?? 0));
    } else this.#append(this.#pending.lastIndexOf('\n') + 1);
    if (this.#written <= MAX_LOG_CHARACTERS) return;
    this.#pending = `\n[The log is cut here, at its limit of ${MAX_LOG_CHARACTERS} characters.]\n`;
    this.flush();
  }

  flush(): void {
    this.#append(this.#pending.length);
  }

  #append(length: number): void {
    if (length <= 0) return;
    const text = this.#secrets.hide(plain(this.#pending.slice(0, length)));
    this.#pending = this.#pending.slice(length);
    try {
      if (this.#written === 0) mkdirSync(dirname(this.#file), { recursive: true });
      appendFileSync(this.#file, text);
    } catch (error) {
      this.error ??= messageOf(error);
    }
    this.#written += length;
  }
}
