import { setTimeout as sleep } from 'node:timers/promises';
import { defaultPayloadConverter, type WorkflowExecutionDescription } from '@temporalio/client';
import { durationMs } from '../../../../services/config/values.ts';
import type { EngineContext } from '../../run-context.ts';
import { pulse } from '../messages.ts';
import { keyInActivityId, UNCLAIMED_SIGNAL } from '../protocol.ts';
import { anyoneTakes, nobodyTakes } from '../roll.ts';
import type { Line } from './line.ts';
import { extendLog } from './logs.ts';

type Pending = NonNullable<WorkflowExecutionDescription['raw']['pendingActivities']>[number];

const LOOK_MS = 1000;
const LONG_QUEUE_MS = 20_000;
const SCHEDULED = 1;
const MAX_WORKFLOW_TRIES = 3;
const IDLE_PATIENCE_MS = 3000;

/** Temporal would try such a workflow for ever. */
export class StuckError extends Error {}

function relay(context: EngineContext, key: string, { heartbeatDetails }: Pending): void {
  const [payload] = heartbeatDetails?.payloads ?? [];
  const beat = payload && pulse.safeParse(defaultPayloadConverter.fromPayload(payload)).data;
  if (!beat) return;
  extendLog(context, key, beat.log);
  const activity = [beat.worker, beat.activity].filter(Boolean).join(': ');
  context.emit({ type: 'step.progress', key, activity, ...(beat.usage && { usage: beat.usage }) });
}

/** Says that a step has no worker, and takes it back after `engine.workerTimeout`. */
class Queueing {
  readonly #context: EngineContext;
  readonly #line: Line;
  readonly #aloneSince = new Map<string, number>();
  readonly #queuedSince = new Map<string, number>();
  #hasToldOfQueue = false;

  constructor(context: EngineContext, line: Line) {
    this.#context = context;
    this.#line = line;
  }

  async attend(activityId: string): Promise<void> {
    const { project, spec, emit } = this.#context;
    const key = keyInActivityId(activityId);
    const { agent = null, phase } = project.history.find(spec.id, 'step.started', key).at(-1) ?? {};
    emit({ type: 'step.progress', key, activity: 'waiting for a worker' });
    if (anyoneTakes(await this.#line.roll(), agent)) {
      this.#aloneSince.delete(activityId);
      return this.#noteQueue(activityId, phase);
    }
    const { workerTimeout = '5m' } = this.#line.settings;
    const since = this.#aloneSince.get(activityId);
    if (since === undefined) {
      this.#aloneSince.set(activityId, Date.now());
      const way = `The ${phase} step waits up to ${workerTimeout} for a "hive worker" on the queue ${this.#line.site.queue}.`;
      emit({ type: 'notice', text: `${nobodyTakes(agent)} ${way}` });
    } else if (Date.now() - since >= durationMs(workerTimeout)) {
      await this.#line.call(() => this.#line.workflow.signal(UNCLAIMED_SIGNAL, activityId));
    }
  }

  /** Once a run, since a busy team makes every step wait. */
  #noteQueue(activityId: string, phase: string | undefined): void {
    const since = this.#queuedSince.get(activityId) ?? Date.now();
    this.#queuedSince.set(activityId, since);
    if (this.#hasToldOfQueue || Date.now() - since < LONG_QUEUE_MS) return;
    this.#hasToldOfQueue = true;
    const text = `The ${phase} step waits: its workers are busy, or were lost in the last two minutes.`;
    this.#context.emit({ type: 'notice', text });
  }
}

/** Follows the steps that are with the workers, until the signal fires. */
export async function watch(context: EngineContext, line: Line, signal: AbortSignal): Promise<never> {
  const queueing = new Queueing(context, line);
  for (;;) {
    await sleep(LOOK_MS, undefined, { signal });
    const { raw } = await line.call(() => line.workflow.describe(), signal);
    if ((raw.pendingWorkflowTask?.attempt ?? 0) > MAX_WORKFLOW_TRIES)
      throw new StuckError('it cannot take its next step');
    for (const pending of raw.pendingActivities ?? []) {
      const { activityId, activityType, state } = pending;
      if (!activityId || activityType?.name !== 'perform') continue;
      if (state === SCHEDULED) await queueing.attend(activityId);
      else relay(context, keyInActivityId(activityId), pending);
    }
  }
}

/** A workflow task that reaches a closing worker is lost, and holds up the next owner until it times out. */
export async function untilIdle(line: Line): Promise<void> {
  const patience = AbortSignal.timeout(IDLE_PATIENCE_MS);
  const isBusy = ({ raw }: WorkflowExecutionDescription): boolean =>
    Boolean(
      raw.pendingWorkflowTask ?? raw.pendingActivities?.find(({ activityType }) => activityType?.name === 'pause'),
    );
  // The run waits either way, so a server that is away only costs that time.
  while (await line.call(() => line.workflow.describe(), patience).then(isBusy, () => false)) await sleep(20);
}
