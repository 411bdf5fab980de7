import * as z from 'zod';
import { firstLine } from '../../../base/text/clip.ts';
import { formatDuration } from '../../../base/text/duration.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import type { AgentCall, Refusal } from '../agent.ts';
import { DEFAULT_PATIENCE_MS } from '../agent.ts';
import { noticeRetries } from '../retry-notice.ts';
import { type Conversation, FIGURES, usageSince } from './conversation.ts';
import { Patience } from './patience.ts';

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
  readonly refusals: Refusal[] = [];
  /** What the program's final event said. */
  ending?: 'completed' | Failed;
  /** Why Hive ended the program without waiting for it. */
  stopped?: Failed;
  totals: Usage = {};

  readonly #stopping = new AbortController();
  readonly stopSignal = this.#stopping.signal;
  readonly patience: Patience;

  constructor(
    readonly call: AgentCall,
    readonly earlier?: Conversation,
  ) {
    this.patience = new Patience(call.patienceMs ?? DEFAULT_PATIENCE_MS, (error) => this.stop(error));
  }

  said(text: string): void {
    this.text = text;
    this.patience.reset();
    this.call.log(`${text}\n`);
    if (text.trim()) this.call.activity(firstLine(text, 80));
  }

  usedTool(description: string): void {
    this.text = '';
    this.patience.reset();
    this.call.log(`> ${firstLine(description, 500)}\n`);
    this.call.activity(firstLine(description.replaceAll(`${this.call.cwd}/`, ''), 80));
  }

  refused(tool: string, advice?: string): void {
    this.refusals.push({ tool: tool.replaceAll(`${this.call.cwd}/`, ''), advice });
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

  /** For figures that also cover the calls that this one continues. A prepaid call costs nothing. */
  spentInSession(totals: Usage, isPrepaid = false): void {
    this.totals = totals;
    this.spent({ ...usageSince(this.earlier?.totals ?? {}, totals), ...(isPrepaid && { cost: 0 }) });
  }

  /** The program met an error and means to try again, which some would do for minutes or for ever. */
  retrying(error: Failed, waitMs: number | undefined = error.retryAfterMs): void {
    this.patience.add(error);
    if (this.stopped) return;
    const text = `Retrying${waitMs ? ` in ${formatDuration(waitMs)}` : ''}: ${error.message}`;
    this.call.log(`${text}\n`);
    this.call.activity(firstLine(text, 80));
    noticeRetries(this.call, error, this.patience.errorsInARow);
  }

  stop(failure: Failed): void {
    this.stopped ??= failure;
    this.#stopping.abort();
  }
}
