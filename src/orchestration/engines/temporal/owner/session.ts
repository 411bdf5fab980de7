import { randomUUID } from 'node:crypto';
import { ApplicationFailure, heartbeat } from '@temporalio/activity';
import { CancelledFailure, TerminatedFailure, WorkflowFailedError, WorkflowNotFoundError } from '@temporalio/client';
import type { Ending } from '../../../../core/ending.ts';
import { messageOf, StillRunningError } from '../../../../core/errors.ts';
import { appendDiagnostic } from '../../../../services/board/diagnostics.ts';
import { latestWork } from '../../latest-work.ts';
import { ANSWER_SIGNAL, ATTACH_SIGNAL, type Owner, type OwnerActivities, WORKFLOW_TYPE } from '../protocol.ts';
import { StepActivities, StepNotWanted } from './activities.ts';
import { answersOf, workflowInputOf } from './inputs.ts';
import { monitorSteps, StuckError, untilIdle } from './monitor.ts';
import type { RunClient } from './run-client.ts';

/** This is less than `hive cancel` waits for the owner. */
const STOP_PATIENCE_MS = 20_000;
/** The workflow allows the owner's activities 20 seconds of silence. */
const HEARTBEAT_MS = 5000;

function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

/** Why the workflow cannot go on, if that is what the error says. */
function lossIn(error: unknown): string | undefined {
  if (error instanceof WorkflowNotFoundError) return 'the server does not know it any more';
  if (error instanceof WorkflowFailedError) return messageOf(error.cause ?? error);
  return error instanceof StuckError ? error.message : undefined;
}

/** Attaches this process to a run's workflow as its owner, and serves the workflow's calls until the run ends. */
export class OwnerSession {
  readonly #client: RunClient;
  readonly #workflowQueue: string;
  readonly #owner: Owner;
  readonly #steps: StepActivities;
  readonly #over = new AbortController();
  readonly #signal: AbortSignal;
  /** Resolves when the run stops to wait, and rejects when this process cannot serve it any more. */
  readonly #early: Promise<Ending>;
  #pause!: (ending: Ending) => void;
  #fail!: (error: unknown) => void;

  constructor(client: RunClient, workflowQueue: string, signal: AbortSignal) {
    const id = randomUUID();
    this.#client = client;
    this.#workflowQueue = workflowQueue;
    this.#owner = { id, queue: `${client.connection.queue}/desks/${id}` };
    this.#signal = AbortSignal.any([signal, this.#over.signal]);
    this.#steps = new StepActivities(client, this.#signal);
    this.#early = new Promise((resolve, reject) => {
      [this.#pause, this.#fail] = [resolve, reject];
    });
    // It may reject while nothing waits for it.
    this.#early.catch(() => {});
  }

  /** Returns once no activity writes to the store any more. With a signal that has fired, it only stops the workflow. */
  async run(): Promise<Ending | null> {
    const { broken, payloadFailureListeners, startWorker } = this.#client.connection;
    broken.throwIfAborted();
    const stopWorker = await startWorker({
      taskQueue: this.#owner.queue,
      activities: this.#activities(),
      maxConcurrentActivityTaskPolls: 4,
    });
    broken.addEventListener('abort', () => this.#fail(broken.reason), { signal: this.#over.signal });
    payloadFailureListeners.add(this.#fail);
    try {
      const ending = await this.#follow(false).catch((error: unknown) => {
        if (this.#signal.aborted) return this.#cancel();
        this.#diagnose(messageOf(error));
        throw error;
      });
      await (ending?.status === 'waiting' ? untilIdle(this.#client) : this.#deleteRefs());
      return ending;
    } finally {
      this.#over.abort();
      payloadFailureListeners.delete(this.#fail);
      await stopWorker();
    }
  }

  #activities(): Record<keyof OwnerActivities, unknown> {
    const steps = this.#steps;
    const serve =
      <Args extends unknown[]>(activity: (...args: Args) => unknown) =>
      async (_owner: string, ...args: Args): Promise<unknown> => {
        const timer = setInterval(heartbeat, HEARTBEAT_MS);
        try {
          return await activity.apply(steps, args);
        } catch (error) {
          if (!(error instanceof StepNotWanted)) this.#fail(error);
          // The workflow then waits for the next owner. The reason stays out of its history.
          throw ApplicationFailure.nonRetryable('This owner has left the run.');
        } finally {
          clearInterval(timer);
        }
      };
    const { begin, finish, wait, won } = steps;
    return {
      begin: serve(begin),
      finish: serve(finish),
      wait: serve(wait),
      won: serve(won),
      pause: serve(this.#pause),
    };
  }

  /** A lost workflow is started once more, from the store. */
  async #follow(isRestart: boolean): Promise<Ending | null> {
    const client = this.#client;
    const done = new AbortController();
    const signal = AbortSignal.any([this.#signal, done.signal]);
    try {
      await this.#attach(isRestart);
      const result = client.call<Ending>(() => client.workflow.result(), signal);
      return await Promise.race([result, this.#early, monitorSteps(client, signal)]).finally(() => done.abort());
    } catch (error) {
      const cause = error instanceof WorkflowFailedError && error.cause;
      if (cause instanceof CancelledFailure || cause instanceof TerminatedFailure) return null;
      const loss = lossIn(error);
      if (loss === undefined) throw error;
      await this.#steps.closeDeliveries();
      if (isRestart) return this.#giveUp(loss);
      client.context.emit({ type: 'notice', text: `The workflow starts again after its finished steps: ${loss}` });
      return this.#follow(true);
    }
  }

  async #attach(isRestart: boolean): Promise<void> {
    const { connection, context, workflow } = this.#client;
    await this.#client.call(async () => {
      const answers = answersOf(context);
      if (Object.keys(answers).length > 0) await workflow.signal(ANSWER_SIGNAL, answers).catch(ignoreNotFound);
      await connection.client.workflow.signalWithStart(WORKFLOW_TYPE, {
        workflowId: workflow.workflowId,
        taskQueue: this.#workflowQueue,
        args: [workflowInputOf(context)],
        signal: ATTACH_SIGNAL,
        signalArgs: [this.#owner],
        workflowIdConflictPolicy: isRestart ? 'TERMINATE_EXISTING' : 'USE_EXISTING',
        // A workflow task may have to move a large payload through the git remote.
        workflowTaskTimeout: '30s',
      });
    }, this.#signal);
  }

  async #giveUp(loss: string): Promise<Ending> {
    const { context, workflow } = this.#client;
    await this.#client.call(() => workflow.terminate(), this.#signal).catch(ignoreNotFound);
    const message = this.#diagnose(`The run's workflow failed twice: ${loss}`);
    const facts = { ...context.spec.given, work: latestWork(context) };
    return { status: 'failed', facts, failure: { phase: 'engine', kind: 'environment', message }, findings: [] };
  }

  /** Returns the message as it was written. */
  #diagnose(message: string): string {
    const { project, spec, secrets } = this.#client.context;
    const error = secrets.hide(message);
    appendDiagnostic(project.diagnosticsFile, { phase: 'engine', kind: 'environment', error, run_id: spec.id });
    return error;
  }

  /** Cancels the workflow, and waits until the workers have ended its steps. It may have reached its ending first. */
  async #cancel(): Promise<Ending | null> {
    const { workflow, context } = this.#client;
    const patience = AbortSignal.timeout(STOP_PATIENCE_MS);
    const cancel = async (): Promise<Ending> => {
      await workflow.cancel().catch(ignoreNotFound);
      await workflow.signal(ATTACH_SIGNAL, { ...this.#owner, isStopping: true }).catch(ignoreNotFound);
      return workflow.result();
    };
    const cancelled = this.#client.call(cancel, AbortSignal.any([patience, this.#over.signal]));
    try {
      // A run that stops to wait just now is cancelled all the same.
      return await Promise.race([cancelled, this.#early.then(() => cancelled)]);
    } catch (error) {
      if (lossIn(error) !== undefined) return null;
      const why = patience.aborted ? 'Its worker or the server does not answer.' : messageOf(error);
      const { id } = context.spec;
      throw new StillRunningError(`Hive has not seen run ${id} stop. ${why} Try "hive cancel ${id}" later.`);
    }
  }

  async #deleteRefs(): Promise<void> {
    const { spec, emit } = this.#client.context;
    // With a signal that has fired, the run's result waits only a few seconds for this.
    const transport = this.#client.connection.transport.with({ signal: AbortSignal.abort() });
    await transport.deleteRefsOf(spec.id).catch((error: unknown) => {
      const text = `The refs under refs/hive/runs/${spec.id} are left, and can be deleted. ${messageOf(error)}`;
      emit({ type: 'notice', text });
    });
  }
}
