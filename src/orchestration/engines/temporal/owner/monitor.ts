import { setTimeout as sleep } from 'node:timers/promises';
import { defaultPayloadConverter, type WorkflowExecutionDescription } from '@temporalio/client';
import { durationMs } from '../../../../services/config/values.ts';
import { Journal } from '../../journal.ts';
import type { EngineContext } from '../../run-context.ts';
import { extendLog } from '../log-stream.ts';
import { heartbeatSchema } from '../messages.ts';
import { anyoneTakes, listWorkers, nobodyTakes } from '../presence.ts';
import { keyInActivityId, WITHDRAW_SIGNAL } from '../protocol.ts';
import { logOf } from './reports.ts';
import type { RunClient } from './run-client.ts';

type PendingActivity = NonNullable<WorkflowExecutionDescription['raw']['pendingActivities']>[number];

const LOOK_MS = 1000;
const LONG_QUEUE_MS = 20_000;
const SCHEDULED = 1;
const MAX_WORKFLOW_TRIES = 3;
const IDLE_PATIENCE_MS = 3000;

/** The workflow cannot take its next step, which Temporal would try for ever. */
export class StuckError extends Error {}

function relayHeartbeat(context: EngineContext, key: string, { heartbeatDetails }: PendingActivity): void {
  const [payload] = heartbeatDetails?.payloads ?? [];
  const beat = payload && heartbeatSchema.safeParse(defaultPayloadConverter.fromPayload(payload)).data;
  if (!beat) return;
  extendLog(logOf(context, key), beat.log);
  const activity = [beat.worker, beat.activity].filter(Boolean).join(': ');
  context.emit({ type: 'step.progress', key, activity, ...(beat.usage && { usage: beat.usage }) });
}

/** Shows the steps that are with the workers, and withdraws those that are interrupted or find no worker. */
export async function monitorSteps(client: RunClient, signal: AbortSignal): Promise<never> {
  const { context, connection, workflow, workerTimeout } = client;
  const { project, spec, emit } = context;
  const waits = new Map<string, { since: number; hasWorker: boolean }>();
  const withdrawn = new Set<string>();
  let hasToldOfQueue = false;

  async function withdraw(activityId: string): Promise<void> {
    if (!withdrawn.has(activityId)) await client.call(() => workflow.signal(WITHDRAW_SIGNAL, activityId), signal);
    withdrawn.add(activityId);
  }

  async function checkWait(activityId: string, key: string): Promise<void> {
    const { agent = null, phase } = project.history.find(spec.id, 'step.started', key).at(-1) ?? {};
    emit({ type: 'step.progress', key, activity: 'waiting for a worker' });
    const hasWorker = anyoneTakes(await client.call(() => listWorkers(connection), signal), agent);
    const wait = waits.get(activityId);
    if (wait?.hasWorker !== hasWorker) {
      waits.set(activityId, { since: Date.now(), hasWorker });
      const way = `The ${phase} step waits up to ${workerTimeout} for a "hive worker" on the queue ${connection.queue}.`;
      if (!hasWorker) emit({ type: 'notice', text: `${nobodyTakes(agent)} ${way}` });
    } else if (!hasWorker && Date.now() - wait.since >= durationMs(workerTimeout)) await withdraw(activityId);
    else if (hasWorker && !hasToldOfQueue && Date.now() - wait.since >= LONG_QUEUE_MS) {
      // This is said once a run, since busy workers make every step wait.
      hasToldOfQueue = true;
      const text = `The ${phase} step waits: its workers are busy, or were lost in the last two minutes.`;
      emit({ type: 'notice', text });
    }
  }

  async function check(pending: PendingActivity): Promise<void> {
    const { activityId, activityType, state } = pending;
    if (!activityId || activityType?.name !== 'perform') return;
    const key = keyInActivityId(activityId);
    if (new Journal(context).interruptionOf(key)) await withdraw(activityId);
    else if (state === SCHEDULED) await checkWait(activityId, key);
    else relayHeartbeat(context, key, pending);
  }

  for (;;) {
    await sleep(LOOK_MS, undefined, { signal });
    const { raw } = await client.call(() => workflow.describe(), signal);
    if ((raw.pendingWorkflowTask?.attempt ?? 0) > MAX_WORKFLOW_TRIES)
      throw new StuckError('it cannot take its next step');
    for (const pending of raw.pendingActivities ?? []) await check(pending);
  }
}

/** A workflow task that reaches a closing SDK worker is lost, and holds up the next owner until it times out. */
export async function untilIdle(client: RunClient): Promise<void> {
  const patience = AbortSignal.timeout(IDLE_PATIENCE_MS);
  const isBusy = ({ raw }: WorkflowExecutionDescription): boolean =>
    !!raw.pendingWorkflowTask || !!raw.pendingActivities?.some(({ activityType }) => activityType?.name === 'pause');
  // The run waits either way, so a server that is away only costs that time.
  while (await client.call(() => client.workflow.describe(), patience).then(isBusy, () => false)) await sleep(20);
}
