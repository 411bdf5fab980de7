import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../../base/process/owner.ts';
import type { Leases } from '../../../base/store/leases.ts';
import type { State } from '../../../base/store/state.ts';

/** Held for a moment to start a run of the checks, and throughout one that must be alone. */
const GATE = 'checks-gate';
/** Stands in the place of a run's id in the lease of each run of the checks. */
const RUNNING = 'running-checks';
const LAST_START = 'checks/last-start';
const LAST_COLLISION = 'checks/last-collision';
/** A flaky test looks like a collision, so one must not slow a project down for ever. */
const REMEMBERED_MS = 24 * 3600_000;
const POLL_MS = 100;

export interface Turn<Result> {
  result: Result;
  /** Another run of the project's checks was under way at some time during this one. */
  overlapped: boolean;
}

/** Knows, across processes, which runs of a project's checks are under way. */
export class CheckTurns {
  readonly #leases: Leases;
  readonly #state: State;

  constructor(leases: Leases, state: State) {
    this.#leases = leases;
    this.#state = state;
  }

  #isBusy(): boolean {
    return this.#leases.heldFor(RUNNING).some(({ owner }) => isAlive(owner));
  }

  #collidedLately(): boolean {
    return Date.now() - (this.#state.get<number>(LAST_COLLISION) ?? 0) < REMEMBERED_MS;
  }

  /** From now on, the checks run one at a time. False if they did so already. */
  noteCollision(): boolean {
    const isNews = !this.#collidedLately();
    this.#state.set(LAST_COLLISION, Date.now());
    return isNews;
  }

  #alone<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Turn<Result>> {
    const waitAndWork = async (): Promise<Turn<Result>> => {
      while (this.#isBusy()) await sleep(POLL_MS, undefined, { signal });
      return { result: await work(), overlapped: false };
    };
    return this.#leases.exclusively(GATE, waitAndWork, signal);
  }

  async take<Result>(work: () => Promise<Result>, alone: boolean, signal: AbortSignal): Promise<Turn<Result>> {
    if (alone || this.#collidedLately()) return this.#alone(work, signal);
    const name = `checks/${randomUUID()}`;
    const start = async (): Promise<boolean> => {
      const isBusy = this.#isBusy();
      this.#leases.takeFree(name, RUNNING);
      this.#state.set(LAST_START, name);
      return isBusy;
    };
    try {
      const wasBusy = await this.#leases.exclusively(GATE, start, signal);
      const result = await work();
      return { result, overlapped: wasBusy || this.#state.get(LAST_START) !== name };
    } finally {
      this.#leases.release(name);
    }
  }
}
