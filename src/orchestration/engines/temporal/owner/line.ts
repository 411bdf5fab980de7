import { setTimeout as sleep } from 'node:timers/promises';
import { isGrpcServiceError, type WorkflowHandle } from '@temporalio/client';
import type { TemporalSettings } from '../../../../services/config/schema.ts';
import { durationMs } from '../../../../services/config/values.ts';
import type { EngineContext } from '../../run-context.ts';
import type { Member } from '../messages.ts';
import { workflowIdOf } from '../queues.ts';
import { readRoll } from '../roll.ts';
import type { Site } from '../site.ts';

/** gRPC's CANCELLED, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, INTERNAL and UNAVAILABLE. */
const PASSING_CODES = [1, 4, 8, 13, 14];
const RETRY_MS = 500;
const SILENT_TRIES = 3;

function passesByItself(error: unknown): boolean {
  if (isGrpcServiceError(error)) return PASSING_CODES.includes(error.code);
  return error instanceof Error && passesByItself(error.cause);
}

/** One run's calls to the Temporal server, which wait while it is away. */
export class Line {
  readonly site: Site;
  readonly settings: TemporalSettings;
  readonly workflow: WorkflowHandle;
  readonly #context: EngineContext;
  readonly #closed = new AbortController();
  #isDown = false;

  constructor(site: Site, settings: TemporalSettings, context: EngineContext) {
    this.site = site;
    this.settings = settings;
    this.#context = context;
    this.workflow = site.client.workflow.getHandle(workflowIdOf(site.queue, context.spec.id));
  }

  /** How long a worker, or the remote, may be silent. */
  get heartbeatMs(): number {
    return durationMs(this.settings.heartbeatTimeout ?? '1m');
  }

  async call<Result>(request: () => Promise<Result>, until?: AbortSignal): Promise<Result> {
    for (let tries = 1; ; tries++) {
      // A new one each time, since the client leaves its listener on it.
      const signal = AbortSignal.any([this.#closed.signal, ...(until ? [until] : [])]);
      signal.throwIfAborted();
      try {
        const result = await this.site.client.withAbortSignal(signal, request);
        this.#note(false);
        return result;
      } catch (error) {
        if (!passesByItself(error)) throw error;
      }
      await sleep(RETRY_MS, undefined, { signal });
      if (tries === SILENT_TRIES) this.#note(true);
    }
  }

  roll(): Promise<Member[]> {
    return this.call(() => readRoll(this.site));
  }

  close(): void {
    this.#closed.abort();
  }

  #note(isDown: boolean): void {
    if (isDown === this.#isDown) return;
    this.#isDown = isDown;
    const news = isDown ? 'does not answer. The run waits for it' : 'answers again';
    this.#context.emit({ type: 'notice', text: `Temporal at ${this.site.address} ${news}.` });
  }
}
