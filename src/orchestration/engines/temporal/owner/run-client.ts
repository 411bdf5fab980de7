import { setTimeout as sleep } from 'node:timers/promises';
import { isGrpcServiceError, type WorkflowHandle } from '@temporalio/client';
import type { TemporalSettings } from '../../../../services/config/schema.ts';
import { durationMs } from '../../../../services/config/values.ts';
import type { EngineContext } from '../../run-context.ts';
import type { TemporalConnection } from '../connection.ts';
import { workflowIdOf } from '../protocol.ts';

/** gRPC's CANCELLED, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, INTERNAL and UNAVAILABLE. */
const TRANSIENT_CODES = [1, 4, 8, 13, 14];
const RETRY_MS = 500;
const SILENT_TRIES = 3;

function isTransient(error: unknown): boolean {
  if (isGrpcServiceError(error)) return TRANSIENT_CODES.includes(error.code);
  return error instanceof Error && isTransient(error.cause);
}

/** One run's calls to the Temporal server. They wait while it is away, and tell the user so. */
export class RunClient {
  readonly connection: TemporalConnection;
  readonly context: EngineContext;
  readonly workflow: WorkflowHandle;
  /** How long a worker, or the remote, may be silent. */
  readonly heartbeatMs: number;
  readonly workerTimeout: string;
  #isDown = false;

  constructor(connection: TemporalConnection, settings: TemporalSettings, context: EngineContext) {
    this.connection = connection;
    this.context = context;
    this.workflow = connection.client.workflow.getHandle(workflowIdOf(connection.queue, context.spec.id));
    this.heartbeatMs = durationMs(settings.heartbeatTimeout ?? '1m');
    this.workerTimeout = settings.workerTimeout ?? '5m';
  }

  async call<Result>(request: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      try {
        // The client leaves its listener on the signal, so each call gets a new one.
        const result = await this.connection.client.withAbortSignal(AbortSignal.any([signal]), request);
        this.#setDown(false);
        return result;
      } catch (error) {
        if (!isTransient(error)) throw error;
      }
      await sleep(RETRY_MS, undefined, { signal });
      if (tries === SILENT_TRIES) this.#setDown(true);
    }
  }

  #setDown(isDown: boolean): void {
    if (isDown === this.#isDown) return;
    this.#isDown = isDown;
    const news = isDown ? 'does not answer. The run waits for it' : 'answers again';
    this.context.emit({ type: 'notice', text: `Temporal at ${this.connection.address} ${news}.` });
  }
}
