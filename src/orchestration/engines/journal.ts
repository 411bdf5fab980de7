import { formatDuration } from '../../base/text/duration.ts';
import type { Setback, StepOutcome, StepRequest } from '../../core/engine.ts';
import type { StepName } from '../../core/events.ts';
import type { Usage } from '../../core/schemas/usage.ts';
import { Breaker } from '../../services/agents/breaker.ts';
import { appendDiagnostic } from '../../services/board/diagnostics.ts';
import { spentBudget } from './budget.ts';
import type { EngineContext } from './run-context.ts';

export interface Effort {
  ms: number;
  usage?: Usage;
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
    const { project, spec } = this.#context;
    const latest = (type: 'step.started' | 'step.stopped'): number =>
      project.history.find(spec.id, type, key).at(-1)?.id ?? 0;
    return latest('step.started') > latest('step.stopped');
  }

  /** Records the start. Returns why the step's agent is not to be called at all, if it is not. */
  start(request: StepRequest): Setback | undefined {
    const { agent, fallbacks } = request;
    this.#context.emit({ type: 'step.started', ...nameOf(request) });
    if (agent === null) return undefined;
    const breaker = new Breaker(this.#context.project.state);
    const outage = fallbacks.some((other) => !breaker.outage(other)) ? breaker.outage(agent) : undefined;
    return outage ? { ...outage, passedOver: true } : spentBudget(this.#context, agent);
  }

  /** The user's notes up to the step's latest start. */
  notesFor(key: string): string[] {
    const { project, spec } = this.#context;
    const started = project.history.find(spec.id, 'step.started', key).at(-1)?.id ?? 0;
    return project.history.notesAt(spec.id, key).flatMap(({ id, text }) => (id < started ? text : []));
  }

  /** Returns the outcome as it was recorded, which is what the interpreter must get. */
  finish(name: StepName, outcome: StepOutcome, { ms, usage }: Effort): StepOutcome {
    const { project, spec, emit } = this.#context;
    const { phase, agent } = name;
    if (agent !== null && usage) new Breaker(project.state).record(agent, outcome);
    if (outcome.outcome === 'failed' && !outcome.passedOver) {
      const { cost, inputTokens, outputTokens } = usage ?? {};
      const spent = { agent: agent ?? undefined, cost, input_tokens: inputTokens, output_tokens: outputTokens };
      const { kind, message: error } = outcome;
      appendDiagnostic(project.diagnosticsFile, { phase, kind, error, run_id: spec.id, ...spent });
    }
    // In one transaction, so that a note is either counted here or added after the step has ended.
    return project.database.transaction(() => {
      const total = project.history.notesAt(spec.id, name.key).length;
      const recorded = total > 0 ? { ...outcome, notes: { read: this.notesFor(name.key).length, total } } : outcome;
      emit({ type: 'step.finished', ...name, outcome: recorded, usage, ms });
      return recorded;
    });
  }

  stop(name: StepName, { ms, usage }: Effort): void {
    this.#context.emit({ type: 'step.stopped', ...name, usage, ms });
  }

  /** How much of a wait is left. */
  wait(key: string, ms: number): number {
    const { project, spec, emit } = this.#context;
    const [recorded] = project.history.find(spec.id, 'sleep', key);
    if (recorded) return Math.max(0, recorded.until - Date.now());
    emit({ type: 'sleep', key, until: Date.now() + ms });
    emit({ type: 'notice', text: `Rate-limited; trying again in ${formatDuration(ms)}.` });
    return ms;
  }
}
