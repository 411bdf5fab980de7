import { parseJson } from '../../../services/agents/programs/json.ts';
import { type Member, member } from './messages.ts';
import { rollQueue } from './queues.ts';
import type { Site } from './site.ts';

/** A poll lasts a minute, and Temporal lists a poller for five after its last. */
const STALE_AFTER_MS = 120_000;
/** The server refuses a poll whose deadline is under two seconds. */
const FAREWELL_MS = 2500;
const ACTIVITY_QUEUE = 2;
/** Looks at all partitions of the queue. */
const ENHANCED_MODE = 1;

/** The workers that were heard of in the last two minutes, and have not left. */
export async function readRoll({ client, queue }: Site): Promise<Member[]> {
  const { versionsInfo } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: rollQueue(queue) },
    apiMode: ENHANCED_MODE,
    taskQueueTypes: [ACTIVITY_QUEUE],
    reportPollers: true,
  });
  const heard = Object.values(versionsInfo)
    .flatMap(({ typesInfo }) => typesInfo?.[ACTIVITY_QUEUE]?.pollers ?? [])
    .filter(({ lastAccessTime }) => Date.now() - Number(lastAccessTime?.seconds) * 1000 < STALE_AFTER_MS)
    .flatMap(({ identity }) => parseJson(member, identity ?? '') ?? []);
  const gone = heard.filter(({ hasLeft }) => hasLeft);
  return heard.filter(({ name, startedAt }) => !gone.some((one) => one.name === name && one.startedAt === startedAt));
}

/** Temporal cannot be told to drop a poller, so one last poll says that the worker has left. */
export async function leaveRoll({ client, queue }: Site, worker: Member): Promise<void> {
  const identity = JSON.stringify({ ...worker, hasLeft: true });
  const request = { namespace: client.options.namespace, taskQueue: { name: rollQueue(queue) }, identity };
  const poll = (): Promise<unknown> => client.workflowService.pollActivityTaskQueue(request);
  await Promise.allSettled([client.withDeadline(Date.now() + FAREWELL_MS, poll)]);
}

/** A null agent stands for the tester and the command phases. */
export function anyoneTakes(roll: Member[], agent: string | null): boolean {
  return roll.some(({ agents, checks }) => (agent === null ? checks : agents.includes(agent)));
}

export function nobodyTakes(agent: string | null): string {
  return agent === null ? 'No worker runs checks.' : `No worker has the agent "${agent}".`;
}
