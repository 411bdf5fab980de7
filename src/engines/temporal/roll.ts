import { type Member, member } from './messages.ts';
import { rollQueue } from './queues.ts';
import type { Site } from './site.ts';

/** A poll lasts a minute, and Temporal lists a poller for five after its last. */
const STALE_AFTER_MS = 120_000;
const ACTIVITY_QUEUE = 2;
/** Looks at all partitions of the queue. */
const ENHANCED_MODE = 1;

function memberOf(identity: string): Member[] {
  try {
    return [member.parse(JSON.parse(identity))];
  } catch {
    return [];
  }
}

/** The workers that were heard of in the last two minutes. */
export async function readRoll({ client, queue }: Site): Promise<Member[]> {
  const { versionsInfo } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: rollQueue(queue) },
    apiMode: ENHANCED_MODE,
    taskQueueTypes: [ACTIVITY_QUEUE],
    reportPollers: true,
  });
  return Object.values(versionsInfo)
    .flatMap(({ typesInfo }) => typesInfo?.[ACTIVITY_QUEUE]?.pollers ?? [])
    .filter(({ lastAccessTime }) => Date.now() - Number(lastAccessTime?.seconds) * 1000 < STALE_AFTER_MS)
    .flatMap(({ identity }) => memberOf(identity ?? ''));
}

/** A null agent stands for the tester and the command phases. */
export function anyoneTakes(roll: Member[], agent: string | null): boolean {
  return roll.some(({ agents, checks }) => (agent === null ? checks : agents.includes(agent)));
}

export function nobodyTakes(agent: string | null): string {
  return agent === null ? 'No worker runs checks.' : `No worker has the agent "${agent}".`;
}
