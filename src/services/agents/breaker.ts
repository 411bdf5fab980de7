import type { State } from '../../base/store/state.ts';
import { type Failed, type FaultKind, failed, type Outcome } from '../../core/outcome.ts';

const REST_MS = 5 * 60_000;
/** How many such failures in a row put an agent out of order. */
const STRIKES: Partial<Record<FaultKind, number>> = { rate_limit: 1, auth: 1, provider: 3, timeout: 3, crash: 3 };

interface Trouble {
  kind: FaultKind;
  strikes: number;
  until: number;
}

/** Remembers across processes which agents are rate-limited or keep failing. */
export class Breaker {
  readonly #state: State;

  constructor(state: State) {
    this.#state = state;
  }

  /** Why an agent is out of order, until its time is up. */
  outage(agent: string): Failed | undefined {
    const trouble = this.#state.get<Trouble>(`breaker/${agent}`);
    if (!trouble || trouble.until <= Date.now()) return undefined;
    const message = `${agent} is passed over until ${new Date(trouble.until).toLocaleString()} (${trouble.kind}).`;
    const failure = failed(trouble.kind, message, trouble.until - Date.now());
    return trouble.kind === 'auth' ? { ...failure, signedOut: true } : failure;
  }

  record(agent: string, result: Outcome<unknown>): void {
    const key = `breaker/${agent}`;
    const earlier = this.#state.get<Trouble>(key);
    const allowed = result.outcome === 'failed' && STRIKES[result.kind];
    if (allowed) {
      const strikes = (earlier?.strikes ?? 0) + 1;
      const until = strikes >= allowed ? Date.now() + (result.retryAfterMs ?? REST_MS) : 0;
      this.#state.set(key, { kind: result.kind, strikes, until } satisfies Trouble);
    } else if (earlier) this.#state.delete(key);
  }
}
