import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';

export interface Piece {
  text: string;
  /** The byte at which the next piece starts. */
  next: number;
  more: boolean;
}

/** A piece of a growing file, which never ends inside a character. */
export async function readPiece(path: string, from: number, limit: number): Promise<Piece> {
  if (!existsSync(path)) return { text: '', next: from, more: false };
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(limit), 0, limit, from);
    const text = new StringDecoder().write(buffer.subarray(0, bytesRead));
    return { text, next: from + Math.min(bytesRead, Buffer.byteLength(text)), more: bytesRead === limit };
  } finally {
    await file.close();
  }
}
