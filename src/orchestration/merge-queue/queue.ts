import { once } from 'node:events';
import type { MergeOutcome, MergeRequest } from '../../steps/merge-request.ts';
import type { Project } from '../project/project.ts';
import type { BatchContext, Entry } from './batch.ts';
import { mergeBatch } from './batch.ts';

const LANDING_LEASE = 'landing';

/** A request from the time it is made until it is answered. */
interface QueuedRequest extends Entry {
  fail(error: unknown): void;
  /** What a cancelled request must outlast: its own proof's processes, or the move of the branch. */
  busy?: Promise<unknown>;
}

/**
 * The only way in which Hive moves a branch of the user's or the loop's. Requests that come in while a merge is being
 * proved form the next batch. A lease keeps the queues of several processes from merging at the same time.
 */
export class MergeQueue {
  readonly #project: Project;
  /** In order of arrival. */
  readonly #waiting = new Set<QueuedRequest>();
  #isServing = false;
  /** The run that is mending a conflict. Nothing else lands meanwhile, so that it cannot lose again. */
  #head: string | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  /** Rejects when the request's signal fires, unless the branch is already moving. */
  merge(request: MergeRequest): Promise<MergeOutcome> {
    const { signal } = request;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const ending =
        <Value>(end: (value: Value) => void) =>
        (value: Value): void => {
          this.#waiting.delete(entry);
          signal.removeEventListener('abort', cancel);
          end(value);
        };
      const cancel = (): void => void Promise.allSettled([entry.busy]).then(() => entry.fail(signal.reason));
      const prove: MergeRequest['prove'] = (what, stop) => {
        const proof = request.prove(what, stop);
        entry.busy = proof;
        return proof;
      };
      const settle = ending((outcome: MergeOutcome) => {
        if (outcome.outcome === 'passed') this.leave(request.run);
        else if (outcome.kind === 'conflict') this.#head ??= request.run;
        resolve(outcome);
      });
      const entry: QueuedRequest = { ...request, prove, settle, fail: ending(reject) };
      signal.addEventListener('abort', cancel);
      this.#waiting.add(entry);
      void this.#serve();
    });
  }

  /** Gives up the head of the queue, if that run has it. */
  leave(run: string | undefined): void {
    if (this.#head === undefined || this.#head !== run) return;
    this.#head = undefined;
    void this.#serve();
  }

  #isDue({ signal, run }: Entry): boolean {
    return !signal.aborted && (this.#head === undefined || this.#head === run);
  }

  async #serve(): Promise<void> {
    if (this.#isServing) return;
    this.#isServing = true;
    for (let first = this.#next(); first; first = this.#next()) {
      const { signal, branch, fail } = first;
      const mergeAll = (): Promise<void> => this.#mergeAll([...this.#waiting].filter((one) => one.branch === branch));
      await this.#project.leases.exclusively(LANDING_LEASE, mergeAll, signal).catch((error: unknown) => {
        fail(signal.aborted ? signal.reason : error);
      });
    }
    this.#isServing = false;
  }

  #next(): QueuedRequest | undefined {
    return [...this.#waiting].find((entry) => this.#isDue(entry));
  }

  /** After an error each request is tried alone, so that only those which cause it get it. */
  async #mergeAll(batch: QueuedRequest[]): Promise<void> {
    const { root, runs } = this.#project;
    const context: BatchContext = {
      root,
      isDue: (entry) => this.#isDue(entry),
      async awaitCancellations(members) {
        for (const { run, signal } of members) {
          if (run && !signal.aborted && runs.isCancelRequested(run)) await once(signal, 'abort');
        }
      },
      onAdvance(members) {
        for (const entry of batch) if (members.includes(entry)) entry.busy = merging;
      },
    };
    const merging: Promise<void> = mergeBatch(context, batch);
    try {
      await merging;
    } catch (error) {
      const left = batch.filter((entry) => this.#waiting.has(entry));
      if (batch.length === 1) left[0]?.fail(error);
      else for (const entry of left) await this.#mergeAll([entry]);
    }
  }
}
