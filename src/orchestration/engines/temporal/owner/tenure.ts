import { CancelledFailure, TerminatedFailure, WorkflowFailedError, WorkflowNotFoundError } from '@temporalio/client';
import type { Ending } from '../../../../core/ending.ts';
import { messageOf, StillRunningError } from '../../../../core/errors.ts';
import { appendDiagnostic } from '../../../../services/board/diagnostics.ts';
import { latestWork } from '../../latest-work.ts';
import type { EngineContext } from '../../run-context.ts';
import { ANSWER_SIGNAL, ATTACH_SIGNAL, WORKFLOW_TYPE } from '../protocol.ts';
import { OwnerDesk } from './desk.ts';
import { answersOf, inputOf } from './input.ts';
import { Line } from './line.ts';
import type { Seat, Station } from './station.ts';
import { StuckError, untilIdle, watch } from './watch.ts';

/** Less than `hive cancel` waits for the owner. */
const STOP_PATIENCE_MS = 20_000;

function unlessGone(error: unknown): undefined {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

function wasCalledOff(error: unknown): boolean {
  const cause = error instanceof WorkflowFailedError && error.cause;
  return cause instanceof CancelledFailure || cause instanceof TerminatedFailure;
}

/** Why the workflow cannot go on, if that is what the error says. */
function lossIn(error: unknown): string | undefined {
  if (error instanceof WorkflowNotFoundError) return 'the server does not know it any more';
  if (error instanceof WorkflowFailedError) return messageOf(error.cause ?? error);
  return error instanceof StuckError ? error.message : undefined;
}

/** This process's time as the owner of one run. */
export class Tenure {
  readonly #context: EngineContext;
  readonly #station: Station;
  readonly #line: Line;
  readonly #desk: OwnerDesk;
  readonly #seat: Seat;
  readonly #over = new AbortController();
  readonly #signal: AbortSignal;

  constructor(station: Station, context: EngineContext, signal: AbortSignal) {
    this.#context = context;
    this.#station = station;
    this.#signal = AbortSignal.any([signal, this.#over.signal]);
    this.#line = new Line(station.site, station.settings, context);
    this.#desk = new OwnerDesk(context, this.#line, this.#signal);
    this.#seat = station.seat(this.#desk);
  }

  async drive(): Promise<Ending | null> {
    const ending = await this.#follow(false).catch((error: unknown) => {
      if (this.#signal.aborted) return this.#stop();
      this.#diagnose(messageOf(error));
      throw error;
    });
    await (ending?.status === 'waiting' ? untilIdle(this.#line) : this.#tidy());
    return ending;
  }

  async recall(): Promise<void> {
    await this.#stop();
    await this.#tidy();
  }

  /** Returns once the desk has stopped writing to the store. */
  async end(): Promise<void> {
    this.#over.abort();
    this.#line.close();
    await this.#seat.leave();
  }

  /** A lost workflow is started once more, from the store. */
  async #follow(isSecond: boolean): Promise<Ending | null> {
    const line = this.#line;
    const done = new AbortController();
    const signal = AbortSignal.any([this.#signal, done.signal]);
    try {
      await this.#attach(isSecond);
      const result = line.call<Ending>(() => line.workflow.result(), signal);
      return await Promise.race([result, this.#desk.paused, this.#seat.failure, watch(this.#context, line, signal)]);
    } catch (error) {
      if (wasCalledOff(error)) return null;
      const loss = lossIn(error);
      if (loss === undefined) throw error;
      done.abort();
      await this.#desk.closeDeliveries();
      if (isSecond) return await this.#giveUp(loss);
      this.#context.emit({ type: 'notice', text: `The workflow starts again after its finished steps: ${loss}` });
      return await this.#follow(true);
    } finally {
      done.abort();
    }
  }

  async #attach(replaces: boolean): Promise<void> {
    const context = this.#context;
    const { site, workflow } = this.#line;
    const answers = answersOf(context);
    if (Object.keys(answers).length > 0) {
      await this.#line.call(() => workflow.signal(ANSWER_SIGNAL, answers), this.#signal).catch(unlessGone);
    }
    const start = (): Promise<unknown> =>
      site.client.workflow.signalWithStart(WORKFLOW_TYPE, {
        workflowId: workflow.workflowId,
        taskQueue: this.#station.workflowQueue,
        args: [inputOf(context)],
        signal: ATTACH_SIGNAL,
        signalArgs: [this.#seat.attachment],
        workflowIdConflictPolicy: replaces ? 'TERMINATE_EXISTING' : 'USE_EXISTING',
        // A workflow task may have to move a large payload through the git remote.
        workflowTaskTimeout: '30s',
      });
    await this.#line.call(start, this.#signal);
  }

  async #giveUp(loss: string): Promise<Ending> {
    const { spec } = this.#context;
    await this.#line.call(() => this.#line.workflow.terminate(), this.#signal).catch(unlessGone);
    const message = this.#diagnose(`The run's workflow failed twice: ${loss}`);
    return {
      status: 'failed',
      facts: { ...spec.given, work: latestWork(this.#context) },
      failure: { phase: 'engine', kind: 'environment', message },
      findings: [],
    };
  }

  /** Returns the message as it was written. */
  #diagnose(message: string): string {
    const { project, spec, secrets } = this.#context;
    const error = secrets.hide(message);
    appendDiagnostic(project.diagnosticsFile, { phase: 'engine', kind: 'environment', error, run_id: spec.id });
    return error;
  }

  /** Cancels the workflow, and waits until the workers have ended its steps. It may have reached its ending first. */
  async #stop(): Promise<Ending | null> {
    const { workflow } = this.#line;
    const patience = AbortSignal.timeout(STOP_PATIENCE_MS);
    const stop = async (): Promise<Ending> => {
      await workflow.cancel().catch(unlessGone);
      await workflow.signal(ATTACH_SIGNAL, { ...this.#seat.attachment, isStopping: true }).catch(unlessGone);
      return workflow.result();
    };
    try {
      return await Promise.race([this.#line.call(stop, patience), this.#seat.failure]);
    } catch (error) {
      if (lossIn(error) !== undefined) return null;
      const why = patience.aborted ? 'Its worker or the server does not answer.' : messageOf(error);
      const { id } = this.#context.spec;
      throw new StillRunningError(`Hive has not seen run ${id} stop. ${why} Try "hive cancel ${id}" later.`);
    }
  }

  async #tidy(): Promise<void> {
    const { spec, emit } = this.#context;
    // The run's result does not wait long for this.
    const depot = this.#line.site.depot.with({ signal: AbortSignal.abort() });
    await depot.clear(spec.id).catch((error: unknown) => {
      const text = `The refs under refs/hive/runs/${spec.id} are left, and can be deleted. ${messageOf(error)}`;
      emit({ type: 'notice', text });
    });
  }
}
