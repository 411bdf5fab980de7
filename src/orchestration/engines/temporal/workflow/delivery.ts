import {
  ActivityCancellationType,
  ActivityFailure,
  CancellationScope,
  proxyActivities,
  TimeoutFailure,
} from '@temporalio/workflow';
import type { StepRequest } from '../../../../core/engine.ts';
import { activityIdOf, type DeliveryEnd, type Order, type WorkerActivities } from '../protocol.ts';

async function offer({ delivery, queue, heartbeatMs, brief }: Order, request: StepRequest): Promise<DeliveryEnd> {
  const { perform } = proxyActivities<WorkerActivities>({
    taskQueue: queue,
    activityId: activityIdOf(delivery),
    // The worker applies Hive's own time limits, and the interpreter its retries.
    startToCloseTimeout: '365d',
    retry: { maximumAttempts: 1 },
    heartbeatTimeout: heartbeatMs,
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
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

/** The steps that are with the workers, or wait for one. */
export class Deliveries {
  readonly #withdrawals = new Map<string, () => void>();

  /** Takes back a step for which the owner sees no worker. */
  withdraw(activityId: string): void {
    this.#withdrawals.get(activityId)?.();
  }

  /** Does not reject, so that the owner also learns how a cancelled step ended. */
  async deliver(order: Order, request: StepRequest): Promise<DeliveryEnd> {
    const id = activityIdOf(order.delivery);
    const scope = new CancellationScope();
    let isWithdrawn = false;
    this.#withdrawals.set(id, () => {
      isWithdrawn = true;
      scope.cancel();
    });
    const end = await scope.run(() => offer(order, request)).catch(endAfter);
    this.#withdrawals.delete(id);
    return isWithdrawn && 'silent' in end ? { unclaimed: true } : end;
  }
}
