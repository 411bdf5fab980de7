import * as z from 'zod';
import { firstLine } from '../../../base/text/clip.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import type { AgentCall } from '../agent.ts';
import { type Conversation, FIGURES, usageSince } from './conversation.ts';

/** Errors in a row that a program may retry. Hive's own retry starts over, so work under way gets more patience. */
const PATIENCE = { idle: 2, working: 8 };
const SHORT_WAIT_MS = 60_000;

export const OUTPUT_LIMIT = failed('provider', "The reply was cut off at the model's output limit.");

const toolInput = z.record(z.string(), z.unknown()).catch({});
const TOOL_SUBJECTS = ['command', 'file_path', 'filePath', 'pattern', 'path', 'url', 'query', 'description'];

export function describeTool(name: string, input: unknown): string {
  const fields = toolInput.parse(input);
  const subject = TOOL_SUBJECTS.map((key) => fields[key]).find((value) => typeof value === 'string');
  return subject ? `${name} ${subject}` : name;
}

/** What one run of a program has shown so far. Each adapter fills it from the program's own events. */
export class Turn {
  /** The latest message, unless a tool was used after it. */
  text = '';
  /** Set once the program has opened a session that a later call can continue. */
  session?: string;
  model?: string;
  /** A tool that the program refused to run. */
  denied?: string;
  /** What the program's final event said. */
  ending?: 'completed' | Failed;
  /** Why Hive ended the program without waiting for it. */
  stopped?: Failed;
  totals: Usage = {};

  readonly #stopping = new AbortController();
  readonly stopSignal = this.#stopping.signal;
  #working = false;
  #errors: Failed[] = [];

  constructor(
    readonly call: AgentCall,
    readonly earlier?: Conversation,
  ) {}

  said(text: string): void {
    this.text = text;
    this.#errors = [];
    this.call.log(`${text}\n`);
    if (text.trim()) this.call.activity(firstLine(text, 80));
  }

  usedTool(description: string): void {
    this.text = '';
    this.#working = true;
    this.#errors = [];
    this.call.log(`> ${firstLine(description, 500)}\n`);
    this.call.activity(firstLine(description.replaceAll(`${this.call.cwd}/`, ''), 80));
  }

  /** For figures that cover this call alone. */
  spent(usage: Usage): void {
    this.call.usage({ model: this.model, ...usage });
  }

  /** For figures that cover one more request. */
  spentMore(usage: Usage): void {
    for (const key of FIGURES) {
      if (usage[key]) this.totals[key] = (this.totals[key] ?? 0) + usage[key];
    }
    this.spent(this.totals);
  }

  /** For figures that also cover the calls that this one continues. */
  spentInSession(totals: Usage): void {
    this.totals = totals;
    this.spent(usageSince(this.earlier?.totals ?? {}, totals));
  }

  /** The program met an error and means to try again, which some would do for minutes or for ever. */
  retrying(error: Failed): void {
    this.#errors.push(error);
    this.call.log(`Retrying: ${error.message}\n`);
    this.call.activity(firstLine(`Retrying: ${error.message}`, 80));
    if (!this.#worthRetrying(error)) this.stop(error);
  }

  stop(failure: Failed): void {
    this.stopped ??= failure;
    this.#stopping.abort();
  }

  #worthRetrying({ kind, retryAfterMs = Number.POSITIVE_INFINITY }: Failed): boolean {
    if (this.#errors.length > PATIENCE[this.#working ? 'working' : 'idle']) return false;
    // A login's token may be refreshed after one refusal.
    if (kind === 'auth') return this.#errors.filter((error) => error.kind === 'auth').length < 2;
    return kind !== 'rate_limit' || (this.#working && retryAfterMs <= SHORT_WAIT_MS);
  }
}
