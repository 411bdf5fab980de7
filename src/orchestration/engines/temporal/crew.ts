import type { Worker } from '@temporalio/worker';
import { EnvironmentError, messageOf } from '../../../core/errors.ts';

/** Temporal workers that run and stop together. */
export class Crew {
  readonly #broken = new AbortController();
  readonly #members: { worker: Worker; ended: Promise<void> }[] = [];

  /** Fires with the error of the first that fails. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  add(worker: Worker): void {
    const ended = worker.run().catch((error: unknown) => {
      this.#broken.abort(new EnvironmentError(`The connection to Temporal failed: ${messageOf(error)}`));
    });
    this.#members.push({ worker, ended });
  }

  /** They take nothing new, and it returns once their activities have ended. */
  async stop(): Promise<void> {
    for (const { worker } of this.#members) if (worker.getState() === 'RUNNING') worker.shutdown();
    await Promise.all(this.#members.map(({ ended }) => ended));
  }
}
