import { CancellationScope, sleep } from '@temporalio/workflow';
import type { Answer, Engine, StepOutcome, StepRequest } from '../../../../core/engine.ts';
import type { Past } from '../protocol.ts';
import type { Deliveries } from './delivery.ts';
import type { OwnerLine } from './owner.ts';

/** A step that ends one worker after another must not be handed out for ever. */
const MAX_BEGUN = 3;
/** Also counts those that went to a worker which was gone already. */
const MAX_DELIVERIES = 10;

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
    const outcome = this.#past.outcomes[request.key] ?? (await this.#handOut(request));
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

  async #handOut(request: StepRequest): Promise<StepOutcome> {
    for (let deliveries = 1, begun = 0; ; deliveries++) {
      const opening = await this.#owner.ask('begin', request);
      if ('outcome' in opening) return opening.outcome;
      const { order } = opening;
      const end = await this.#deliveries.deliver(order, request);
      if (!('silent' in end) || end.lastPulse) begun++;
      const isLast = begun >= MAX_BEGUN || deliveries >= MAX_DELIVERIES;
      const otherwise = CancellationScope.current().consideredCancelled ? 'stop' : isLast ? 'fail' : 'again';
      const finish = (): Promise<StepOutcome | null> => this.#owner.ask('finish', order.delivery, end, otherwise);
      const outcome = await CancellationScope.nonCancellable(finish);
      if (outcome) return outcome;
    }
  }
}
