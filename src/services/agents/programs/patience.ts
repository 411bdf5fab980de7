import type { Failed } from '../../../core/outcome.ts';

/** A longer wait is Hive's to take, since another agent may be free. */
const SHORT_WAIT_MS = 60_000;
/** A long answer may pass between two errors, so two of them do not show that the provider is down. */
const MIN_ERRORS = 3;
/** Bounds a program that retries without a pause. */
const MAX_ERRORS = 20;

/** Decides how long a program may retry errors that come in a row. */
export class Patience {
  readonly #limitMs: number;
  readonly #giveUp: (error: Failed) => void;
  #errors: Failed[] = [];
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(limitMs: number, giveUp: (error: Failed) => void) {
    this.#limitMs = limitMs;
    this.#giveUp = giveUp;
  }

  get errorsInARow(): number {
    return this.#errors.length;
  }

  /** The program got through, or has ended. */
  reset(): void {
    this.#errors = [];
    clearTimeout(this.#timer);
  }

  add(error: Failed): void {
    clearTimeout(this.#timer);
    if (this.#errors.push(error) === 1) this.#since = Date.now();
    const leftMs = this.#since + this.#limitMs - Date.now();
    if (!this.#isWorthRetrying(error, leftMs)) this.#giveUp(error);
    // The program may sleep for an hour without saying so.
    else if (error.kind === 'rate_limit' && error.retryAfterMs === undefined) {
      this.#timer = setTimeout(() => this.#giveUp(error), Math.min(this.#limitMs, SHORT_WAIT_MS)).unref();
    }
  }

  #isWorthRetrying({ kind, retryAfterMs = 0 }: Failed, leftMs: number): boolean {
    // A login's token may be refreshed after one refusal.
    if (kind === 'auth') return this.#errors.filter((error) => error.kind === 'auth').length < 2;
    if (kind === 'rate_limit' && retryAfterMs > Math.min(this.#limitMs, SHORT_WAIT_MS)) return false;
    return this.errorsInARow < (leftMs > 0 ? MAX_ERRORS : MIN_ERRORS);
  }
}
