import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';

const PIECE_BYTES = 256 * 1024;

/** A piece of a growing file, which never ends inside a character. */
export async function readPiece(path: string, from: number): Promise<{ text: string; next: number; more: boolean }> {
  if (!existsSync(path)) return { text: '', next: from, more: false };
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, from);
    const text = new StringDecoder().write(buffer.subarray(0, bytesRead));
    return { text, next: from + Math.min(bytesRead, Buffer.byteLength(text)), more: bytesRead === PIECE_BYTES };
  } finally {
    await file.close();
  }
}
