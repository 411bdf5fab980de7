import type { ModelMessage } from 'ai';
import { clip, firstLine } from '../../../base/text/clip.ts';
import type { ToolUse } from './toolbox.ts';

/** Low for code and prose, so that estimates err on the safe side. */
const BYTES_PER_TOKEN = 3;
const TOOL_DECLARATION_BYTES = 3000;
/** The rest of the window is left for the answer. */
const FULL = 0.8;
const OUTPUT_CHARACTERS = { least: 500, most: 40_000 };

/** Anthropic caches a conversation only up to a message marked so. The other wires ignore it. */
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

interface Turn {
  messages: ModelMessage[];
  bytes: number;
  /** What stays of the turn once it is dropped. */
  note: string;
}

/** The conversation, kept within the context window: the prompt always stays, and the oldest turns shrink to notes. */
export class History {
  readonly #prompt: string;
  readonly #window: number;
  readonly #fixedBytes: number;
  readonly #turns: Turn[] = [];
  #notes = '';
  #bytesPerToken = BYTES_PER_TOKEN;

  constructor(system: string, prompt: string, window: number) {
    this.#prompt = prompt;
    this.#window = window;
    this.#fixedBytes = Buffer.byteLength(system + prompt) + TOOL_DECLARATION_BYTES;
  }

  /** False only where even a generous estimate is over, since some servers cut a long prompt without a word. */
  promptFits(): boolean {
    return this.#fixedBytes / (BYTES_PER_TOKEN + 1) < this.#window;
  }

  /** Corrects the estimate by what the provider counted for the last request. */
  calibrate(inputTokens: number | undefined): void {
    if (inputTokens) this.#bytesPerToken = Math.min(BYTES_PER_TOKEN, (this.#fixedBytes + this.#used()) / inputTokens);
  }

  /** How many characters each of a turn's tool results may have. */
  outputLimit(results: number): number {
    const share = Math.floor(this.#room() / 3 / results);
    return Math.max(OUTPUT_CHARACTERS.least, Math.min(OUTPUT_CHARACTERS.most, share));
  }

  add(text: string, answer: ModelMessage[], uses: ToolUse[]): void {
    const messages: ModelMessage[] = [...answer, { role: 'tool', content: uses.map(({ result }) => result) }];
    const deeds = uses.map(({ label, result }) => `${label}${result.output.type === 'text' ? '' : ' (failed)'}`);
    const note = `- ${[firstLine(text, 200), ...deeds].filter(Boolean).join('; ')}\n`;
    this.#turns.push({ messages, note, bytes: Buffer.byteLength(JSON.stringify(messages)) });
    if (this.#used() > this.#room()) this.#shrink();
  }

  messages(): ModelMessage[] {
    const notes = `\n\nYour earlier turns were removed to save room. Read again what you need. In them:\n${this.#notes}`;
    const first: ModelMessage = { role: 'user', content: this.#prompt + (this.#notes && notes) };
    const all = [first, ...this.#turns.flatMap(({ messages }) => messages)];
    return all.with(-1, { ...(all.at(-1) ?? first), providerOptions: CACHED });
  }

  /** Frees half of the room at once, because each change to the start of a conversation voids the provider's cache. */
  #shrink(): void {
    const room = Math.max(0, this.#room());
    while (this.#turns.length > 1 && this.#used() > room / 2) this.#dropOldest(room);
    // The newest turn goes only if it is too long by itself, as when it wrote a very long file.
    if (this.#used() > Math.max(room, (this.#window * this.#bytesPerToken) / 3)) this.#dropOldest(room);
  }

  #dropOldest(room: number): void {
    this.#notes = clip(
      this.#notes + this.#turns.shift()?.note,
      Math.max(OUTPUT_CHARACTERS.least, Math.floor(room / 8)),
    );
  }

  #room(): number {
    return this.#window * FULL * this.#bytesPerToken - this.#fixedBytes;
  }

  #used(): number {
    return this.#turns.reduce((total, { bytes }) => total + bytes, Buffer.byteLength(this.#notes));
  }
}
