import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ActivitySlotInfo, CustomSlotSupplier, WorkerTuner } from '@temporalio/worker';

/** Long enough for a poll to bring a step that is waiting. */
const POLLS_APART_MS = 50;

/**
 * One limit on the steps from several task queues. Temporal's own limits count a poll as a step,
 * so with fewer slots than queues, some queues would go unheard.
 */
export class Slots {
  readonly #freed = new EventEmitter();
  #free: number;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(count: number) {
    this.#free = count;
  }

  /** Lets the queues poll in turn, and only while a slot is free. */
  get tuner(): WorkerTuner {
    const activityTaskSlotSupplier: CustomSlotSupplier<ActivitySlotInfo> = {
      type: 'custom',
      reserveSlot: (_, signal) => {
        const turn = this.#lastTurn.then(() => this.#vacancy(signal));
        this.#lastTurn = turn.catch(() => {});
        return turn.then(() => ({}));
      },
      tryReserveSlot: () => null,
      markSlotUsed() {},
      releaseSlot() {},
    };
    const unused = { type: 'fixed-size', numSlots: 2 } as const;
    const others = {
      workflowTaskSlotSupplier: unused,
      localActivityTaskSlotSupplier: unused,
      nexusTaskSlotSupplier: unused,
    };
    return { activityTaskSlotSupplier, ...others };
  }

  /** Returns undefined if all slots are taken, since a poll that began earlier may still bring a step. */
  async use<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    if (this.#free === 0) return undefined;
    this.#free--;
    return work().finally(() => {
      this.#free++;
      this.#freed.emit('freed');
    });
  }

  async #vacancy(signal: AbortSignal): Promise<void> {
    await sleep(POLLS_APART_MS, undefined, { signal });
    while (this.#free === 0) await once(this.#freed, 'freed', { signal });
  }
}
