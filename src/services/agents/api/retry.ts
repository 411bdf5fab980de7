import { setTimeout as sleep } from 'node:timers/promises';
import { firstLine } from '../../../base/text/clip.ts';
import { formatDuration } from '../../../base/text/duration.ts';
import type { Failed, Passed } from '../../../core/outcome.ts';
import { type AgentCall, DEFAULT_PATIENCE_MS } from '../agent.ts';
import { noticeRetries } from '../retry-notice.ts';
import type { RequestFailure } from './failure.ts';

/** A server that has never answered is more likely a wrong address, or not started, than having a bad day. */
const UNREACHED_MS = 8000;
const BACKOFF_MS = { first: 500, longest: 16_000 };
const HEARTBEAT_MS = 500;

/** Repeats requests to one server while the provider's trouble may pass. */
export class Retrier {
  readonly #call: AgentCall;
  readonly #patienceMs: number;
  #hasReachedServer = false;

  constructor(call: AgentCall) {
    this.#call = call;
    this.#patienceMs = call.patienceMs ?? DEFAULT_PATIENCE_MS;
  }

  async send<Value>(request: () => Promise<Passed<Value> | RequestFailure>): Promise<Passed<Value> | Failed> {
    let firstFailure: number | undefined;
    for (let tries = 1; ; tries++) {
      const result = await request();
      this.#hasReachedServer ||= result.outcome === 'passed' || result.trouble === 'busy';
      if (result.outcome === 'passed') return result;

      const { trouble, ...failure } = result;
      firstFailure ??= Date.now();
      const spent = Date.now() - firstFailure;
      const patience = this.#hasReachedServer ? this.#patienceMs : Math.min(this.#patienceMs, UNREACHED_MS);
      // The random part keeps parallel runs from coming back together.
      const backoff = Math.min(BACKOFF_MS.longest, BACKOFF_MS.first * 2 ** (tries - 1)) * (1 - Math.random() / 4);
      const wait = Math.max(backoff, failure.retryAfterMs ?? 0);
      if (!trouble || this.#call.signal.aborted || spent + wait > patience) return failure;
      if (this.#hasReachedServer) noticeRetries(this.#call, failure, tries);
      await this.#wait(wait, failure.message);
    }
  }

  async #wait(ms: number, reason: string): Promise<void> {
    const { activity, log, signal } = this.#call;
    const text = `Trying again in ${formatDuration(ms)}: ${firstLine(reason, 300)}`;
    activity(text);
    log(`${text}\n`);
    // An empty entry in the log keeps the wait from counting towards the idle timeout.
    const heartbeat = setInterval(() => log(''), HEARTBEAT_MS);
    // A cancelled wait ends early, and the next request then fails at once.
    await sleep(ms, undefined, { signal }).catch(() => {});
    clearInterval(heartbeat);
  }
}
