import { existsSync, readFileSync } from 'node:fs';

/** Tool results make long lines, but a line without end must not fill the memory. */
export const MAX_LINE_CHARACTERS = 20_000_000;

/** A file that a program may not have written has no lines. */
export function readLines(file: string): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
}

/** Joins chunks of output into lines. */
export class Lines {
  #rest = '';

  get overflowed(): boolean {
    return this.#rest.length > MAX_LINE_CHARACTERS;
  }

  /** Returns the lines that this chunk completes, without the empty ones. */
  add(chunk: string): string[] {
    if (this.overflowed) return [];
    const lines = chunk.split('\n');
    lines[0] = this.#rest + lines[0];
    this.#rest = lines.pop() ?? '';
    return lines.map((line) => line.trimEnd()).filter(Boolean);
  }
}
