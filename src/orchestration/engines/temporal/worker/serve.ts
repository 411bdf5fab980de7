import { once } from 'node:events';
import type { TemporalSettings } from '../../../../services/config/schema.ts';
import { Pool } from '../../../../services/workspace/pool.ts';
import { connect } from '../connection.ts';
import type { WorkerInfo } from '../messages.ts';
import { stayListed } from '../presence.ts';
import { stepQueue, type WorkerActivities } from '../protocol.ts';
import { performStep, type WorkerContext } from './perform.ts';
import { Slots } from './slots.ts';

export interface ServeOptions extends Omit<WorkerContext, 'worker' | 'transport'> {
  info: WorkerInfo;
  /** How many steps it does at once. */
  jobs: number;
  /** It takes no more steps, and ends once those that it has are finished. */
  drain: AbortSignal;
  onNotice(text: string): void;
  onReady(info: WorkerInfo, queue: string): void;
}

export async function serve(settings: TemporalSettings, options: ServeOptions): Promise<void> {
  const { project, info, jobs, drain, onNotice, onReady } = options;
  const connection = await connect(project.root, settings);
  const { transport, queue, address, broken } = connection;
  const slots = new Slots(jobs);
  const context = { ...options, worker: info.name, transport };
  const activities: WorkerActivities = {
    perform: async (...args) => (await slots.use(() => performStep(context, ...args))) ?? { busy: true },
  };
  const over = AbortSignal.any([drain, broken]);
  const stops: (() => Promise<void>)[] = [];
  try {
    await transport.check();
    for (const notice of await new Pool(project, project.leases).reclaim()) onNotice(notice);
    for (const agent of [...info.agents, ...(info.checks ? [null] : [])]) {
      const stop = await connection.startWorker({
        identity: info.name,
        taskQueue: stepQueue(queue, agent),
        activities,
        tuner: slots.tuner,
        // Each open poll of a machine that has lost its power may swallow a step, until its heartbeat is missed.
        activityTaskPollerBehavior: { type: 'simple-maximum', maximum: 1 },
        // Each step paces its own heartbeats, so the SDK must not hold them back.
        maxHeartbeatThrottleInterval: '1s',
        // A worker that is asked to leave finishes its steps first, however long they take.
        shutdownGraceTime: '365d',
      });
      stops.push(stop);
    }
    const listed = stayListed(connection, info, over);
    stops.push(() => listed);
    onReady(info, `${queue} at ${address}`);
    if (!over.aborted) await once(over, 'abort');
  } finally {
    await Promise.all(stops.map((stop) => stop()));
    await connection.close();
  }
  broken.throwIfAborted();
}
