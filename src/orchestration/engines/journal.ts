import { formatDuration } from '../../base/text/duration.ts';
import type { Setback, StepOutcome, StepRequest } from '../../core/engine.ts';
import type { StepName } from '../../core/events.ts';
import type { Usage } from '../../core/usage.ts';
import { Breaker } from '../../services/agents/breaker.ts';
import { appendDiagnostic } from '../../services/board/diagnostics.ts';
import { spentBudget } from '../../steps/budget.ts';
import type { RunContext } from '../../steps/context.ts';

export interface Effort {
  ms: number;
  usage?: Usage;
}

export function nameOf({ key, phase, agent }: StepRequest): StepName {
  return { key, phase: phase.name, agent };
}

/** The books that a run's owner keeps, wherever the steps are done. */
export class Journal {
  readonly #context: RunContext;

  constructor(context: RunContext) {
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
    return outage ? { ...outage, passedOver: true } : spentBudget(this.#context);
  }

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
    emit({ type: 'step.finished', ...name, outcome, usage, ms });
    return outcome;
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
