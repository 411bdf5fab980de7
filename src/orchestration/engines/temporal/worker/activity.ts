import { Context } from '@temporalio/activity';
import * as z from 'zod';
import type { StepRequest } from '../../../../core/engine.ts';
import { messageOf } from '../../../../core/errors.ts';
import { order } from '../messages.ts';
import type { Delivery, Reply } from '../protocol.ts';
import { Job, type Workshop } from './job.ts';

export const HEARTBEAT_MS = 1000;

/** Does one step. `stop` hands it back unfinished. */
export async function takeStep(
  workshop: Workshop,
  stop: AbortSignal,
  ...[delivery, request, brief]: [Delivery, StepRequest, unknown]
): Promise<Reply> {
  const where = `The worker ${workshop.name}`;
  const { data, error } = order.safeParse({ delivery, request, brief });
  if (error) {
    return { trouble: `${where} cannot read the step. Is its Hive the owner's version? ${z.prettifyError(error)}` };
  }
  const activity = Context.current();
  const job = new Job(workshop, delivery, request, data.brief);
  const ended = AbortSignal.any([stop, activity.cancellationSignal]);
  const beat = (): void => activity.heartbeat(job.pulse());
  const timer = setInterval(beat, HEARTBEAT_MS);
  let isFinal = false;
  try {
    beat();
    const report = await job.run(ended);
    const { notFound, timedOut } = activity.cancellationDetails ?? {};
    // Nobody would read it, or remove it from the remote.
    if (!report.outcome && (notFound || timedOut)) return { trouble: `${where} was given up.` };
    isFinal = report.outcome !== null;
    // A worker may be cut off from the remote for as long as from the server.
    return { report: await job.send(report, { ms: activity.info.heartbeatTimeoutMs, signal: ended }) };
  } catch (failure) {
    const trouble = job.hide(`${where}: ${messageOf(failure)}`);
    job.tell(trouble);
    return { trouble, usage: job.usage, isFinal };
  } finally {
    clearInterval(timer);
    await job.close();
  }
}
