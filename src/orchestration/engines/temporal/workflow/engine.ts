import { ActivityFailure, CancellationScope, proxyActivities, sleep, TimeoutFailure } from '@temporalio/workflow';
import type { Answer, Engine, StepOutcome, StepRequest } from '../../../../core/engine.ts';
import { race } from '../../race.ts';
import { activityIdOf, type DeliveryEnd, type Order, type Past, type WorkerActivities } from '../protocol.ts';
import type { OwnerProxy } from './owner.ts';

/** A step that ends one worker after another must not be handed out for ever. */
const MAX_BEGUN = 3;
/** This limit also counts deliveries that went to a worker which was gone already. */
const MAX_DELIVERIES = 10;

async function callWorker({ delivery, queue, heartbeatMs, brief }: Order, request: StepRequest): Promise<DeliveryEnd> {
  const { perform } = proxyActivities<WorkerActivities>({
    taskQueue: queue,
    activityId: activityIdOf(delivery),
    // The worker applies Hive's own time limits, and the interpreter its retries.
    startToCloseTimeout: '365d',
    retry: { maximumAttempts: 1 },
    heartbeatTimeout: heartbeatMs,
    cancellationType: 'WAIT_CANCELLATION_COMPLETED',
  });
  for (;;) {
    const reply = await perform(delivery, request, brief);
    if (!('busy' in reply)) return reply;
  }
}

function endAfter(error: unknown): DeliveryEnd {
  const cause = error instanceof ActivityFailure ? error.cause : error;
  if (cause instanceof TimeoutFailure) return { silent: true, lastPulse: cause.lastHeartbeatDetails };
  const isCancelled = cause instanceof Error && cause.name === 'CancelledFailure';
  return isCancelled ? { silent: true } : { trouble: cause instanceof Error ? cause.message : String(cause) };
}

/** Runs steps as activities. It adds to `past` as it goes, for the workflow's next execution. */
export class TemporalEngine implements Engine {
  readonly #past: Past;
  readonly #owner: OwnerProxy;
  /** The deliveries that are with the workers or wait for one, by activity id. */
  readonly #deliveries = new Map<string, CancellationScope>();

  constructor(past: Past, owner: OwnerProxy) {
    this.#past = past;
    this.#owner = owner;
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
    const stoppable = new CancellationScope();
    return race(this, entrants, wins, {
      winner: this.#past.winner,
      runStoppable: (lane) => stoppable.run(() => lane(this)),
      onWin: (lane) => {
        stoppable.cancel();
        return this.#owner.ask('won', lane);
      },
    });
  }

  withdraw(activityId: string): void {
    this.#deliveries.get(activityId)?.cancel();
    this.#deliveries.delete(activityId);
  }

  /** Does not reject, so that the owner also learns how a cancelled step ended. */
  async #deliver(order: Order, request: StepRequest): Promise<DeliveryEnd> {
    const [id, scope] = [activityIdOf(order.delivery), new CancellationScope()];
    this.#deliveries.set(id, scope);
    const end = await scope.run(() => callWorker(order, request)).catch(endAfter);
    const wasWithdrawn = !this.#deliveries.delete(id);
    return wasWithdrawn && 'silent' in end ? { unclaimed: true } : end;
  }

  async #handOut(request: StepRequest): Promise<StepOutcome> {
    for (let deliveries = 1, begun = 0; ; deliveries++) {
      const opening = await this.#owner.ask('begin', request);
      if ('outcome' in opening) return opening.outcome;
      const { order } = opening;
      const end = await this.#deliver(order, request);
      if (!('silent' in end) || end.lastPulse) begun++;
      const isLast = begun >= MAX_BEGUN || deliveries >= MAX_DELIVERIES;
      const ifUnfinished = CancellationScope.current().consideredCancelled ? 'stop' : isLast ? 'fail' : 'again';
      const finish = (): Promise<StepOutcome | null> => this.#owner.ask('finish', order.delivery, end, ifUnfinished);
      const outcome = await CancellationScope.nonCancellable(finish);
      if (outcome) return outcome;
    }
  }
}
