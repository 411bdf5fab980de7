import { CancellationScope, sleep } from '@temporalio/workflow';
import type { Answer, Engine, StepOutcome, StepRequest } from '../../../core/engine.ts';
import type { Past } from '../protocol.ts';
import type { Deliveries } from './delivery.ts';
import type { OwnerLine } from './owner.ts';

/** A step that ends one worker after another must not be handed out for ever. */
const MAX_DELIVERIES = 3;

/** Runs steps as activities. It adds to `past` as it goes, for the workflow's next execution. */
export class TemporalEngine implements Engine {
  readonly #past: Past;
  readonly #owner: OwnerLine;
  readonly #deliveries: Deliveries;

  constructor(past: Past, owner: OwnerLine, deliveries: Deliveries) {
    this.#past = past;
    this.#owner = owner;
    this.#deliveries = deliveries;
  }

  async step(request: StepRequest): Promise<StepOutcome> {
    let outcome = this.#past.outcomes[request.key] ?? null;
    for (let count = 1; !outcome; count++) outcome = await this.#deliver(request, count >= MAX_DELIVERIES);
    this.#past.outcomes[request.key] = outcome;
    return outcome;
  }

  async sleep(key: string, ms: number): Promise<void> {
    if (this.#past.slept.includes(key)) return;
    const left = await this.#owner.ask('wait', key, ms);
    if (left > 0) await sleep(left);
    this.#past.slept.push(key);
  }

  async answer(gate: string): Promise<Answer | null> {
    return this.#past.answers[gate] ?? null;
  }

  async race<Result>(
    entrants: Record<string, (engine: Engine) => Promise<Result>>,
    wins: (result: Result) => boolean,
  ): Promise<Result[]> {
    const { winner } = this.#past;
    const lanes = Object.entries(entrants).filter(([lane]) => lane === (winner ?? lane));
    if (lanes.length === 1) return Promise.all(lanes.map(([, run]) => run(this)));

    const others = new CancellationScope();
    const winners: Result[] = [];
    const running = lanes.map(async ([lane, run]) => {
      const result = await others.run(() => run(this));
      if (wins(result) && winners.push(result) === 1) {
        others.cancel();
        await this.#owner.ask('won', lane);
      }
      return result;
    });
    await Promise.allSettled(running);
    return winners.length > 0 ? winners.slice(0, 1) : Promise.all(running);
  }

  async #deliver(request: StepRequest, isLast: boolean): Promise<StepOutcome | null> {
    const begun = await this.#owner.ask('begin', request);
    if ('outcome' in begun) return begun.outcome;
    const end = await this.#deliveries.deliver(begun.order, request);
    const otherwise = CancellationScope.current().consideredCancelled ? 'stop' : isLast ? 'fail' : 'again';
    return CancellationScope.nonCancellable(() => this.#owner.ask('finish', begun.order.delivery, end, otherwise));
  }
}
