import { setTimeout as sleep } from 'node:timers/promises';
import { appendDiagnostic } from '../board/diagnostics.ts';
import type { Answer, Engine, StepOutcome, StepRequest } from '../core/engine.ts';
import type { RunContext } from '../phases/context.ts';
import { objection, perform } from '../phases/perform.ts';
import { Step } from '../phases/step.ts';
import { formatDuration } from '../text/duration.ts';
import { requireSpace } from '../workspace/space.ts';

/** Runs steps in this process, with the run's events as its journal. */
export class LocalEngine implements Engine {
  readonly #context: RunContext;
  readonly #signal: AbortSignal;

  constructor(context: RunContext, signal: AbortSignal) {
    this.#context = context;
    this.#signal = signal;
  }

  async step(request: StepRequest): Promise<StepOutcome> {
    const { project, spec, emit } = this.#context;
    const { key, phase, agent } = request;
    const [recorded] = project.history.find(spec.id, 'step.finished', key);
    if (recorded) return recorded.outcome;

    this.#signal.throwIfAborted();
    const name = { key, phase: phase.name, agent };
    const begun = performance.now();
    const elapsed = (): number => Math.round(performance.now() - begun);
    const step = new Step(this.#context, key, phase.role ?? phase.name, this.#signal);
    try {
      emit({ type: 'step.started', ...name });
      const outcome = objection(this.#context, request) ?? (await perform(step, request));
      if (outcome.outcome !== 'passed') requireSpace(project);
      if (outcome.outcome === 'failed' && !outcome.passedOver) {
        const { cost, inputTokens, outputTokens } = step.usage ?? {};
        const spent = { agent: agent ?? undefined, cost, input_tokens: inputTokens, output_tokens: outputTokens };
        const { kind, message: error } = outcome;
        appendDiagnostic(project.diagnosticsFile, { phase: phase.name, kind, error, run_id: spec.id, ...spent });
      }
      emit({ type: 'step.finished', ...name, outcome, usage: step.usage, ms: elapsed() });
      return outcome;
    } catch (error) {
      if (this.#signal.aborted) emit({ type: 'step.stopped', ...name, usage: step.usage, ms: elapsed() });
      throw error;
    } finally {
      step.close();
    }
  }

  async sleep(key: string, ms: number): Promise<void> {
    const { project, spec, emit } = this.#context;
    const [recorded] = project.history.find(spec.id, 'sleep', key);
    const until = recorded?.until ?? Date.now() + ms;
    if (!recorded) {
      emit({ type: 'sleep', key, until });
      emit({ type: 'notice', text: `Rate-limited; trying again in ${formatDuration(ms)}.` });
    }
    if (until > Date.now()) await sleep(until - Date.now(), undefined, { signal: this.#signal });
  }

  async answer(gate: string): Promise<Answer | null> {
    const { project, spec } = this.#context;
    return project.history.find(spec.id, 'answer', gate)[0] ?? null;
  }

  async race<Result>(
    entrants: Record<string, (engine: Engine) => Promise<Result>>,
    wins: (result: Result) => boolean,
  ): Promise<Result[]> {
    const { project, spec, emit } = this.#context;
    const [won] = project.history.find(spec.id, 'race.won');
    const lanes = Object.entries(entrants).filter(([lane]) => !won || lane === won.lane);
    if (lanes.length === 1) return Promise.all(lanes.map(([, run]) => run(this)));

    const over = new AbortController();
    const engine = new LocalEngine(this.#context, AbortSignal.any([this.#signal, over.signal]));
    const winners: Result[] = [];
    const running = lanes.map(async ([lane, run]) => {
      const result = await run(engine);
      if (wins(result) && winners.push(result) === 1) {
        emit({ type: 'race.won', lane });
        over.abort();
      }
      return result;
    });
    await Promise.allSettled(running);
    return winners.length > 0 ? winners.slice(0, 1) : Promise.all(running);
  }
}
