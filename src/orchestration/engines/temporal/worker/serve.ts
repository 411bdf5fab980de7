import { once } from 'node:events';
import { Worker } from '@temporalio/worker';
import type { TemporalSettings } from '../../../../services/config/schema.ts';
import { Pool } from '../../../../services/workspace/pool.ts';
import type { Shift } from '../../worker.ts';
import { Crew } from '../crew.ts';
import type { WorkerActivities } from '../protocol.ts';
import { rollQueue, stepQueue } from '../queues.ts';
import { leaveRoll } from '../roll.ts';
import { openSite, type Site } from '../site.ts';
import { HEARTBEAT_MS, takeStep } from './activity.ts';
import { Slots } from './slots.ts';

async function startCrew(crew: Crew, site: Site, shift: Shift): Promise<void> {
  const { project, config, member, jobs, onEvent, stop } = shift;
  const workshop = { name: member.name, project, config, depot: site.depot, onEvent };
  const slots = new Slots(jobs);
  const activities: WorkerActivities = {
    perform: async (...order) => (await slots.use(() => takeStep(workshop, stop, ...order))) ?? { busy: true },
  };
  // Each open poll of a machine that has lost its power may swallow a step, until its heartbeat is missed.
  const onePoll = { type: 'simple-maximum', maximum: 1 } as const;
  const common = { ...site.forWorkers, activities, activityTaskPollerBehavior: onePoll };
  for (const agent of [...member.agents, ...(member.checks ? [null] : [])]) {
    const worker = await Worker.create({
      ...common,
      identity: member.name,
      taskQueue: stepQueue(site.queue, agent),
      tuner: slots.tuner,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
      // A worker that is asked to leave finishes its steps first, however long they take.
      shutdownGraceTime: '365d',
    });
    crew.add(worker);
  }
  crew.add(await Worker.create({ ...common, identity: JSON.stringify(member), taskQueue: rollQueue(site.queue) }));
}

/** Takes steps until the shift's `drain` fires. */
export async function serve(settings: TemporalSettings, shift: Shift): Promise<void> {
  const { project, onNotice, onReady, drain } = shift;
  const site = await openSite(project.root, settings);
  const crew = new Crew();
  try {
    await site.depot.check();
    for (const notice of await new Pool(project, project.leases).reclaim()) onNotice(notice);
    await startCrew(crew, site, shift);
    onReady(`${site.queue} at ${site.address}`);
    const over = AbortSignal.any([drain, crew.broken]);
    if (!over.aborted) await once(over, 'abort');
  } finally {
    await Promise.all([crew.stop(), leaveRoll(site, shift.member)]);
    await site.close();
  }
  crew.broken.throwIfAborted();
}
