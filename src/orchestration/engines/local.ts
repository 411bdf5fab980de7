import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Engine, StepOutcome, StepRequest } from '../../core/engine.ts';
import { requireSpace } from '../../services/workspace/space.ts';
import { perform } from '../../steps/perform.ts';
import { Step } from '../../steps/step.ts';
import { type Effort, Journal, nameOf } from './journal.ts';
import type { EngineContext } from './run-context.ts';

/** Runs steps in this process, with the run's events as its journal. */
export class LocalEngine implements Engine {
  readonly #context: EngineContext;
  readonly #signal: AbortSignal;
  readonly #journal: Journal;

  constructor(context: EngineContext, signal: AbortSignal) {
    this.#context = context;
    this.#signal = signal;
    this.#journal = new Journal(context);
  }

  async step(request: StepRequest): Promise<StepOutcome> {
    const { key, phase } = request;
    const recorded = this.#journal.outcomeOf(key);
    if (recorded) return recorded;

    this.#signal.throwIfAborted();
    const begun = performance.now();
    const step = new Step(this.#context, key, phase.role ?? phase.name, this.#signal);
    const effort = (): Effort => ({ usage: step.usage, ms: Math.round(performance.now() - begun) });
    try {
      const outcome = this.#journal.start(request) ?? (await this.#perform(step, request));
      if (outcome.outcome !== 'passed') requireSpace(this.#context.project);
      return this.#journal.finish(nameOf(request), outcome, effort());
    } catch (error) {
      if (this.#signal.aborted) this.#journal.stop(nameOf(request), effort());
      throw error;
    } finally {
      step.close();
    }
  }

  async sleep(key: string, ms: number): Promise<void> {
    const left = this.#journal.wait(key, ms);
    if (left > 0) await sleep(left, undefined, { signal: this.#signal });
  }

  async answer(gate: string): Promise<Answer | null> {
    const { project, spec } = this.#context;
    return project.history.find(spec.id, 'answer', gate).at(-1) ?? null;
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

  #perform(step: Step, request: StepRequest): Promise<StepOutcome> {
    // The checks on the base run while the first agent works.
    if (request.agent !== null) void this.#context.surveyBase();
    return perform(step, { ...request, notes: this.#journal.notesFor(request.key) });
  }
}
