import type { ImagePart, ModelMessage } from 'ai';
import { clip, firstLine } from '../../../base/text/clip.ts';
import type { ToolUse } from './toolbox.ts';
import type { Transcript, Turn } from './transcript.ts';

/** Low for code and prose, so that estimates err on the safe side. */
const BYTES_PER_TOKEN = 3;
const TOOL_DECLARATION_BYTES = 3000;
/** The rest of the window is left for the answer. */
const FULL = 0.8;
const OUTPUT_CHARACTERS = { least: 500, most: 40_000 };

/** Anthropic caches a conversation only up to a message marked so. The other wires ignore it. */
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export function newTranscript(system: string): Transcript {
  return { system, earlier: [], prompt: '', notes: '', turns: [], bytesPerToken: BYTES_PER_TOKEN };
}

/** Anthropic binds each signed thinking block to all that came before it, and refuses it once that has changed. */
function withoutSignedThinking({ messages, note }: Turn): Turn {
  const kept = messages.map((message) => {
    if (message.role !== 'assistant' || typeof message.content === 'string') return message;
    const content = message.content.filter((part) => part.type !== 'reasoning' || !part.providerOptions?.anthropic);
    return { ...message, content };
  });
  return { messages: kept, note };
}

/** The conversation, kept within the context window: the prompt always stays, and the oldest turns shrink to notes. */
export class History {
  readonly transcript: Transcript;
  readonly #window: number;
  /** They go with the present prompt only, and are not stored. */
  readonly #images: ImagePart[];

  /** Takes over the transcript, and adds the prompt to it. A sequel is a turn instead, so that the first prompt stays. */
  constructor(transcript: Transcript, prompt: string, window: number, images: ImagePart[] = [], sequel?: string) {
    this.transcript = transcript;
    this.#images = images;
    this.#window = window;
    if (sequel) transcript.turns.push({ messages: [{ role: 'user', content: sequel }], note: '' });
    else this.#begin(prompt);
    this.#shrink();
  }

  #begin(prompt: string): void {
    const { transcript } = this;
    const { turns, notes } = transcript;
    const wasInterrupted = prompt === transcript.prompt && turns.at(-1)?.messages.at(-1)?.role === 'tool';
    if (turns.length > 0 && !wasInterrupted) {
      transcript.earlier.push({ messages: [this.#promptMessage()], note: notes }, ...turns.splice(0));
      transcript.notes = '';
    }
    transcript.prompt = prompt;
  }

  /** False only where even a generous estimate is over, since some servers cut a long prompt without a word. */
  promptFits(): boolean {
    return this.#fixedBytes() / (BYTES_PER_TOKEN + 1) < this.#window;
  }

  /** Corrects the estimate by what the provider counted for the last request. */
  calibrate(inputTokens: number | undefined): void {
    if (!inputTokens) return;
    this.transcript.bytesPerToken = Math.min(BYTES_PER_TOKEN, (this.#fixedBytes() + this.#used()) / inputTokens);
  }

  /** How many characters each of a turn's tool results may have. */
  outputLimit(results: number): number {
    const share = Math.floor(this.#room() / 3 / results);
    return Math.max(OUTPUT_CHARACTERS.least, Math.min(OUTPUT_CHARACTERS.most, share));
  }

  add(text: string, answer: ModelMessage[], uses: ToolUse[]): void {
    const results: ModelMessage[] =
      uses.length > 0 ? [{ role: 'tool', content: uses.map(({ result }) => result) }] : [];
    const actions = uses.map(({ label, result }) => `${label}${result.output.type === 'text' ? '' : ' (failed)'}`);
    const note = `- ${[firstLine(text, 200), ...actions].filter(Boolean).join('; ')}\n`;
    this.transcript.turns.push({ messages: [...answer, ...results], note });
    this.#shrink();
  }

  messages(): ModelMessage[] {
    const { earlier, turns } = this.transcript;
    const prompt = this.#promptMessage(this.#images);
    const all = [...earlier, { messages: [prompt] }, ...turns].flatMap(({ messages }) => messages);
    return all.with(-1, { ...(all.at(-1) ?? prompt), providerOptions: CACHED });
  }

  #promptMessage(images: ImagePart[] = []): ModelMessage {
    const { prompt, notes } = this.transcript;
    const removed = `\n\nYour earlier turns were removed to save room. Read again what you need. In them:\n${notes}`;
    const text = prompt + (notes && removed);
    return { role: 'user', content: images.length > 0 ? [{ type: 'text', text }, ...images] : text };
  }

  /** Frees half of the room at once, because each change to the start of a conversation voids the provider's cache. */
  #shrink(): void {
    const { transcript } = this;
    const room = Math.max(0, this.#room());
    if (this.#used() <= room) return;
    const drop = (turns: Turn[], count: number): void => {
      const notes = turns.splice(0, count).map(({ note }) => note);
      if (notes.length === 0) return;
      transcript.notes = clip(
        transcript.notes + notes.join(''),
        Math.max(OUTPUT_CHARACTERS.least, Math.floor(room / 8)),
      );
      transcript.turns = transcript.turns.map(withoutSignedThinking);
    };
    drop(transcript.earlier, transcript.earlier.length);
    while (transcript.turns.length > 1 && this.#used() > room / 2) drop(transcript.turns, 1);
    // The newest turn goes only if it is too long by itself, as when it wrote a very long file.
    if (this.#used() > Math.max(room, (this.#window * transcript.bytesPerToken) / 3)) drop(transcript.turns, 1);
  }

  #fixedBytes(): number {
    return Buffer.byteLength(this.transcript.system + this.transcript.prompt) + TOOL_DECLARATION_BYTES;
  }

  #room(): number {
    return this.#window * FULL * this.transcript.bytesPerToken - this.#fixedBytes();
  }

  #used(): number {
    const { earlier, turns, notes } = this.transcript;
    return Buffer.byteLength(notes + [...earlier, ...turns].map(({ messages }) => JSON.stringify(messages)).join(''));
  }
}
