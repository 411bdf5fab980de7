import { type Failed, failed } from '../../../core/outcome.ts';
import type { Agent } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { adviceOn } from './claude/advice.ts';
import { accessArguments } from './claude/arguments.ts';
import { claudeEvent, type EventOf, messageTotals, sessionTotals } from './claude/events.ts';
import { onEvents } from './json.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { statusFailure } from './status.ts';
import { describeTool, OUTPUT_LIMIT, type Turn } from './turn.ts';
import { waitIn } from './wait.ts';

/** Errors that Claude Code names but gives no status for, such as a missing login. */
const STATUS_OF_ERROR: Record<string, number> = { authentication_failed: 401, billing_error: 402, rate_limit: 429 };
/** With one of these, Claude Code uses no API key and no subscription either. */
const OTHER_BILLING = [
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
  'CLAUDE_CODE_USE_FOUNDRY',
];

/** Reads the events of one run of Claude Code into a turn. */
class Reader {
  readonly #turn: Turn;
  readonly #setup: Setup;
  /** One message comes as several events, each with the usage of the whole. */
  readonly #messages = new Map<string, EventOf<'assistant'>['message']['usage']>();
  readonly #toolErrors = new Map<string, string>();
  #lastError: string | undefined;
  #keySource: string | undefined;
  #plan: EventOf<'rate_limit_event'>['rate_limit_info'] | undefined;
  #usedOverage = false;
  #servedByAnthropic = true;

  constructor(turn: Turn, setup: Setup) {
    this.#turn = turn;
    this.#setup = setup;
  }

  read(event: EventOf<string>): void {
    if (event.type === 'system') this.#onSystem(event);
    else if (event.type === 'assistant') this.#onAssistant(event);
    else if (event.type === 'result') this.#onResult(event);
    else if (event.type === 'user') {
      for (const part of event.message.content) if (part.is_error) this.#toolErrors.set(part.tool_use_id, part.content);
    } else {
      this.#plan = event.rate_limit_info;
      this.#usedOverage ||= this.#plan.isUsingOverage === true;
    }
  }

  #onSystem(event: EventOf<'system'>): void {
    if (event.subtype === 'init') {
      this.#turn.session = event.session_id;
      this.#turn.model = event.model;
      this.#keySource = event.apiKeySource;
      this.#servedByAnthropic = event.served_by_anthropic;
      if (event.apiKeySource === 'ANTHROPIC_API_KEY') this.#setup.bills(event.apiKeySource);
      return;
    }
    const { error_status: status, error, retry_delay_ms: delay } = event;
    const message = `API error: ${status ? `${status} ${error}` : 'no complete answer'}`;
    this.#turn.retrying(statusFailure(status ?? undefined, message, this.#untilReset() ?? delay), delay);
  }

  #onAssistant({ message, error }: EventOf<'assistant'>): void {
    this.#lastError = error;
    if (error) return;
    for (const { text, name, input } of message.content) {
      if (name) this.#turn.usedTool(describeTool(name, input));
      else if (text) this.#turn.said(text);
    }
    this.#turn.spent(messageTotals([...this.#messages.set(message.id, message.usage).values()]));
  }

  #onResult(event: EventOf<'result'>): void {
    const turn = this.#turn;
    if (turn.session) turn.spentInSession(sessionTotals(event), this.#isPrepaid(event));
    for (const { tool_name: tool, tool_input: input, tool_use_id: id } of event.permission_denials) {
      turn.refused(describeTool(tool, input), adviceOn(tool, this.#toolErrors.get(id)));
    }
    // The final event may repeat no text, and the last message then stands.
    turn.text = event.structured_output ? JSON.stringify(event.structured_output) : event.result || turn.text;
    turn.ending = this.#failureOf(event) ?? 'completed';
  }

  /** Under a subscription the cost is what the tokens would have cost, and nobody pays it. */
  #isPrepaid({ modelUsage }: EventOf<'result'>): boolean {
    if (this.#keySource !== 'none' || this.#usedOverage) return false;
    // Only a subscription has a plan's limits, but older versions do not always report them.
    if (this.#plan) return true;
    const isDirect = Object.values(modelUsage).every(({ provider }) => provider === 'firstParty');
    return isDirect && !OTHER_BILLING.some((name) => this.#setup.env[name]) && this.#servedByAnthropic;
  }

  #untilReset(): number | undefined {
    const { status, resetsAt } = this.#plan ?? {};
    return status === 'rejected' && resetsAt ? Math.max(0, resetsAt * 1000 - Date.now()) : undefined;
  }

  #failureOf(event: EventOf<'result'>): Failed | undefined {
    // An API error also has the subtype "success".
    if (!event.is_error && event.subtype === 'success' && event.terminal_reason === 'completed') {
      return event.stop_reason === 'max_tokens' ? OUTPUT_LIMIT : undefined;
    }
    const message = event.errors.join('\n') || event.result || `claude stopped early: ${event.terminal_reason}`;
    if (event.subtype === 'error_max_structured_output_retries') return failed('bad_reply', message);
    const status = event.api_error_status ?? STATUS_OF_ERROR[this.#lastError ?? ''];
    return statusFailure(status, message, this.#untilReset() ?? waitIn(message));
  }
}

async function claude(turn: Turn, setup: Setup): Promise<Invocation> {
  const reader = new Reader(turn, setup);
  return {
    command: [
      ...[setup.bin, ...(await accessArguments(turn.call, setup.env))],
      ...['--print', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
      // A fork leaves the earlier session as it was, for a retry of this call.
      ...(turn.earlier ? ['--resume', turn.earlier.session, '--fork-session'] : []),
      ...setup.options,
    ],
    // After its last message it would wait for a server that it left running, for ever.
    env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
    stdout: onEvents(claudeEvent, (event) => reader.read(event)),
  };
}

export function claudeAgent(settings: ProgramSettings): Agent {
  return programAgent(settings, claude);
}
