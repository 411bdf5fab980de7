import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { Pulse } from '../messages.ts';

/** Small, since the last heartbeat of a lost worker enters the workflow's history. */
const PIECE_BYTES = 5000;
/** The owner looks about as often as the worker tells, so it may miss a piece or two. */
const PIECES = 4;

/** The part of a growing log that goes into the next heartbeat. */
export class LogTail {
  readonly #file: string;
  readonly #start: number;
  readonly #pieces: Pulse['log'][] = [];
  #read = 0;

  /** `start` is where this log begins in the owner's copy. */
  constructor(file: string, start: number) {
    this.#file = file;
    this.#start = start;
  }

  next(): Pulse['log'] {
    const text = existsSync(this.#file) ? this.#readPiece() : '';
    if (text && this.#pieces.push({ at: this.#start + this.#read, text }) > PIECES) this.#pieces.shift();
    this.#read += Buffer.byteLength(text);
    return { at: this.#pieces[0]?.at ?? this.#start, text: this.#pieces.map((piece) => piece.text).join('') };
  }

  /** Of whole characters. */
  #readPiece(): string {
    const buffer = Buffer.alloc(PIECE_BYTES);
    const file = openSync(this.#file, 'r');
    try {
      return new StringDecoder().write(buffer.subarray(0, readSync(file, buffer, 0, PIECE_BYTES, this.#read)));
    } finally {
      closeSync(file);
    }
  }
}
