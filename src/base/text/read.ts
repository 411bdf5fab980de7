import { createReadStream } from 'node:fs';
import { messageOf, UsageError } from '../../core/errors.ts';

/** Reads a file that a user wrote; `-` is stdin. A byte order mark is dropped, and line ends become `\n`. */
export async function readUserFile(path: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes} bytes`);
      chunks.push(chunk);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)).replace(/\r\n?/g, '\n');
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const why = isMissing ? 'there is no such file. Correct the path.' : messageOf(error);
    throw new UsageError(`Cannot read ${path === '-' ? 'stdin' : path}: ${why}`);
  }
}
