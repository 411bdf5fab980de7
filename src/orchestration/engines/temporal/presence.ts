// Which workers there are. Temporal lists the recent pollers of a task queue, so every worker polls one that gets no
// task, even while it is full. The queue is a sticky one: any other is split into partitions, and only the first is listed.

import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../../../services/agents/programs/json.ts';
import type { TemporalConnection } from './connection.ts';
import { type WorkerInfo, workerInfoSchema } from './messages.ts';

const POLL_MS = 60_000;
/** Temporal lists a poller for five minutes after its last poll, which is too long. */
const STALE_AFTER_MS = 120_000;
/** The server refuses a poll whose deadline is under two seconds. */
const LAST_POLL_MS = 2500;
const REPOLL_MS = 1000;
const STICKY = 2;

function presenceQueue({ client, queue }: TemporalConnection): { namespace: string; taskQueue: object } {
  return { namespace: client.options.namespace, taskQueue: { name: `${queue}/workers`, kind: STICKY } };
}

/** The workers that were heard of in the last two minutes, and have not left. */
export async function listWorkers(connection: TemporalConnection): Promise<WorkerInfo[]> {
  const { pollers } = await connection.client.workflowService.describeTaskQueue(presenceQueue(connection));
  const heard = pollers
    .filter(({ lastAccessTime }) => Date.now() - Number(lastAccessTime?.seconds) * 1000 < STALE_AFTER_MS)
    .flatMap(({ identity }) => parseJson(workerInfoSchema, identity ?? '') ?? []);
  const gone = heard.filter(({ hasLeft }) => hasLeft);
  return heard.filter(({ name, startedAt }) => !gone.some((one) => one.name === name && one.startedAt === startedAt));
}

/** Keeps a worker listed until the signal fires. Temporal cannot drop a poller, so a last poll says that it has left. */
export async function stayListed(connection: TemporalConnection, info: WorkerInfo, signal: AbortSignal): Promise<void> {
  const { client } = connection;
  const poll = (identity: WorkerInfo, ms: number): Promise<unknown> => {
    const request = { ...presenceQueue(connection), identity: JSON.stringify(identity) };
    // A poll that fails or times out has either listed the worker, or will be repeated.
    return client
      .withDeadline(Date.now() + ms, () => client.workflowService.pollWorkflowTaskQueue(request))
      .catch(() => {});
  };
  while (!signal.aborted) {
    // The client leaves its listener on the signal, so each call gets a new one.
    await client.withAbortSignal(AbortSignal.any([signal]), () => poll(info, POLL_MS));
    if (!signal.aborted) await sleep(REPOLL_MS);
  }
  await poll({ ...info, hasLeft: true }, LAST_POLL_MS);
}

/** A null agent stands for the tester and the command phases. */
export function anyoneTakes(workers: WorkerInfo[], agent: string | null): boolean {
  return workers.some(({ agents, checks }) => (agent === null ? checks : agents.includes(agent)));
}

export function nobodyTakes(agent: string | null): string {
  return agent === null ? 'No worker runs checks.' : `No worker has the agent "${agent}".`;
}
