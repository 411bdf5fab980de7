// A running step's log travels to the owner in the worker's heartbeats.

import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Heartbeat } from './messages.ts';

/** Pieces are small, since the last heartbeat of a lost worker enters the workflow's history. */
const PIECE_BYTES = 10_000;

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** Reads whole characters only. */
function readPiece(file: string, position: number): string {
  if (!existsSync(file)) return '';
  const [buffer, handle] = [Buffer.alloc(PIECE_BYTES), openSync(file, 'r')];
  try {
    return new StringDecoder().write(buffer.subarray(0, readSync(handle, buffer, 0, PIECE_BYTES, position)));
  } finally {
    closeSync(handle);
  }
}

/** Gives the last two pieces of a growing log, since the owner may miss a heartbeat. Its copy has `start` bytes more. */
export function logSender(file: string, start: number): () => Heartbeat['log'] {
  let [previous, latest, read] = ['', '', 0];
  return () => {
    const piece = readPiece(file, read);
    if (piece) [previous, latest, read] = [latest, piece, read + Buffer.byteLength(piece)];
    return { at: start + read - Buffer.byteLength(previous + latest), text: previous + latest };
  };
}

/** Appends what is new in a part of a worker's log. A part that would leave a gap is dropped. */
export function extendLog(file: string, { at, text }: Heartbeat['log']): void {
  const [known, bytes] = [sizeOf(file) - at, Buffer.from(text)];
  if (known < 0 || known >= bytes.length) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, bytes.subarray(known));
}
