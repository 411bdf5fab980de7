import { formatDuration } from '../../base/text/duration.ts';
import type { Setback, StepOutcome, StepRequest } from '../../core/engine.ts';
import type { RecordedEvent, StepName } from '../../core/events.ts';
import { failed } from '../../core/outcome.ts';
import type { TimeParts } from '../../core/schemas/run.ts';
import type { Usage } from '../../core/schemas/usage.ts';
import { Breaker } from '../../services/agents/breaker.ts';
import { appendDiagnostic } from '../../services/board/diagnostics.ts';
import { spentBudget } from './budget.ts';
import type { EngineContext } from './run-context.ts';

const PAUSED = 'Paused by the user.';

const MAX_DEATHS = 5;

export interface Effort {
  ms: number;
  usage?: Usage;
  parts?: TimeParts;
}

export function nameOf({ key, phase, agent }: StepRequest): StepName {
  return { key, phase: phase.name, action: phase.action, agent };
}

/** Records a run's steps in the store of the run's owner, wherever the steps are done. */
export class Journal {
  readonly #context: EngineContext;

  constructor(context: EngineContext) {
    this.#context = context;
  }

  outcomeOf(key: string): StepOutcome | undefined {
    const { project, spec } = this.#context;
    return project.history.find(spec.id, 'step.finished', key)[0]?.outcome;
  }

  /** Whether the step's latest start has had no stop. */
  isUnderWay(key: string): boolean {
    return this.#lastId('step.started', key) > this.#lastId('step.stopped', key);
  }

  /** Records the start. Returns a setback if the step must not run: it is interrupted, or its agent must not be called. */
  start(request: StepRequest): Setback | undefined {
    const { agent, fallbacks } = request;
    const deaths = this.#deathsDuring(request.key);
    this.#context.emit({ type: 'step.started', ...nameOf(request) });
    if (deaths >= MAX_DEATHS) {
      const advice = 'The step may be the cause, for example by using up the memory. Look at its log before you go on.';
      return failed('blocked', `Hive died ${deaths} times running during this step. ${advice}`);
    }
    const interruption = this.interruptionOf(request.key);
    if (interruption || agent === null) return interruption;
    const breaker = new Breaker(this.#context.project.state);
    const outage = fallbacks.some((other) => !breaker.outage(other)) ? breaker.outage(agent) : undefined;
    return outage ? { ...outage, passedOver: true } : spentBudget(this.#context, agent);
  }

  /**
   * The outcome for a started step that the user has interrupted, if the user has. An interrupt ends the steps under
   * way. Until the run is next resumed, a pause also ends every later step, and a note does until it has ended one.
   */
  interruptionOf(key: string): Setback | undefined {
    const { project, spec } = this.#context;
    const interrupts = project.history.find(spec.id, 'interrupt');
    if (interrupts.length === 0) return undefined;
    const [started, resumed] = [this.#lastId('step.started', key), this.#lastId('run.started')];
    const finished = project.history.find(spec.id, 'step.finished');
    const served = finished.findLast(({ id, outcome }) => id < started && 'interrupted' in outcome)?.id ?? 0;
    if (interrupts.some(({ id, resume }) => !resume && id > resumed)) {
      return { ...failed('blocked', PAUSED), code: 'paused', interrupted: true };
    }
    // A step on a worker can outlive its owner. A pause that it missed is over, since the run has been resumed.
    const due = interrupts.findLast(({ id }) => id > started || id > Math.max(resumed, served));
    const message = due?.resume ? 'Interrupted by a note.' : PAUSED;
    return due && { ...failed('blocked', message), code: 'paused', interrupted: true, resume: true };
  }

  /** The user's notes up to the step's latest start. */
  notesFor(key: string): string[] {
    const { project, spec } = this.#context;
    const started = this.#lastId('step.started', key);
    return project.history.notesAt(spec.id, key).flatMap(({ id, text }) => (id < started ? text : []));
  }

  /** Returns the outcome as it was recorded, which is what the interpreter must get. */
  finish(name: StepName, outcome: StepOutcome, { ms, usage, parts }: Effort): StepOutcome {
    const { project, spec, emit } = this.#context;
    const { phase, agent } = name;
    const isInterrupted = 'interrupted' in outcome;
    if (agent !== null && usage && !isInterrupted) new Breaker(project.state).record(agent, outcome);
    if (outcome.outcome === 'failed' && !outcome.passedOver && !isInterrupted) {
      const { cost, inputTokens, outputTokens } = usage ?? {};
      const spent = { agent: agent ?? undefined, cost, input_tokens: inputTokens, output_tokens: outputTokens };
      const { kind, message: error } = outcome;
      appendDiagnostic(project.diagnosticsFile, { phase, kind, error, run_id: spec.id, ...spent });
    }
    // In one transaction, so that a note is either counted here or added after the step has ended.
    return project.database.transaction(() => {
      const total = project.history.notesAt(spec.id, name.key).length;
      const recorded = total > 0 ? { ...outcome, notes: { read: this.notesFor(name.key).length, total } } : outcome;
      emit({ type: 'step.finished', ...name, outcome: recorded, usage, ms, parts });
      return recorded;
    });
  }

  stop(name: StepName, { ms, usage }: Effort): void {
    this.#context.emit({ type: 'step.stopped', ...name, usage, ms });
  }

  /** The lane that has won the run's race. */
  winner(): string | undefined {
    const { project, spec } = this.#context;
    return project.history.find(spec.id, 'race.won')[0]?.lane;
  }

  win(lane: string): void {
    if (this.winner() === undefined) this.#context.emit({ type: 'race.won', lane });
  }

  /** Records a wait once. Returns how much of it is left. */
  wait(key: string, ms: number): number {
    const { project, spec, emit } = this.#context;
    const [recorded] = project.history.find(spec.id, 'sleep', key);
    if (recorded) return Math.max(0, recorded.until - Date.now());
    emit({ type: 'sleep', key, until: Date.now() + ms });
    emit({ type: 'notice', text: `Waiting ${formatDuration(ms)} before the next try.` });
    return ms;
  }

  /** How often the step has started without ending since it was last stopped in good order. */
  #deathsDuring(key: string): number {
    const { project, spec } = this.#context;
    const starts = project.history.find(spec.id, 'step.started', key);
    if (starts.length < MAX_DEATHS) return starts.length;
    const stopped = this.#lastId('step.stopped', key);
    return starts.filter(({ id }) => id > stopped).length;
  }

  #lastId(type: RecordedEvent['type'], key?: string): number {
    const { project, spec } = this.#context;
    return project.history.find(spec.id, type, key).at(-1)?.id ?? 0;
  }
}
