import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

const MAX_FILE_BYTES = 10 * 1024 * 1024;
const BOM = '\uFEFF';

export interface TextFile {
  /** Without the byte order mark, and with its line endings as they are. */
  text: string;
  bom: boolean;
  encoding: 'utf8' | 'utf16le' | 'latin1';
}

export const NEW_FILE: TextFile = { text: '', bom: false, encoding: 'utf8' };

export class NotTextError extends Error {}

function encodingOf(bytes: Buffer): TextFile['encoding'] {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf16le';
  // Latin-1 gives every byte back as it was, whatever the real encoding is.
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}

export async function readText(path: string): Promise<TextFile> {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new Error('There is no such file.');
  // Opening a named pipe would block for ever.
  if (!entry.isFile()) throw new Error(entry.isDirectory() ? 'That is a folder.' : 'That is not a regular file.');
  if (entry.size > MAX_FILE_BYTES) throw new NotTextError(`The file is too large: ${entry.size} bytes.`);
  const bytes = await readFile(path);
  const encoding = encodingOf(bytes);
  const text = bytes.toString(encoding);
  if (text.includes('\0')) throw new NotTextError('The file is binary.');
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, bom, encoding };
}

export async function writeText(path: string, { text, bom, encoding }: TextFile): Promise<void> {
  const whole = bom && !text.startsWith(BOM) ? BOM + text : text;
  const bytes = Buffer.from(whole, encoding);
  if (encoding === 'latin1' && bytes.toString(encoding) !== whole) {
    throw new Error('The file is not in UTF-8, and its encoding lacks some of the new characters.');
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, bytes);
}

/** Gives `text` the line ending that most lines of `model` have. */
export function withEndingsOf(model: string, text: string): string {
  const lines = model.split('\n').length - 1;
  const crlf = model.split('\r\n').length - 1;
  return lines === 0 ? text : text.replace(/\r?\n/g, crlf * 2 > lines ? '\r\n' : '\n');
}
