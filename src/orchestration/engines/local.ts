import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Engine, StepOutcome, StepRequest } from '../../core/engine.ts';
import { Journal, nameOf } from './journal.ts';
import { pollStore } from './poll.ts';
import { race } from './race.ts';
import type { EngineContext } from './run-context.ts';
import { StepRunner } from './step-runner.ts';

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
    const journal = this.#journal;
    const name = nameOf(request);
    const recorded = journal.outcomeOf(name.key);
    if (recorded) return recorded;

    this.#signal.throwIfAborted();
    const refusal = journal.start(request);
    if (refusal) return journal.finish(name, refusal, { ms: 0 });
    // The checks on the base run while the first agent works.
    if (name.agent !== null) void this.#context.surveyBase();
    const runner = new StepRunner(this.#context, { ...request, notes: journal.notesFor(name.key) });
    const interrupt = new AbortController();
    const stopPolling = pollStore(() => {
      // A landing is left to finish, since the branch may already have moved.
      if (name.action !== 'land' && journal.interruptionOf(name.key)) interrupt.abort();
    });
    const outcome = await runner.run(AbortSignal.any([this.#signal, interrupt.signal])).finally(stopPolling);
    if (outcome) return journal.finish(name, outcome, runner.effort);

    const interruption = !this.#signal.aborted && journal.interruptionOf(name.key);
    if (interruption) return journal.finish(name, { ...interruption, work: await runner.saveDraft() }, runner.effort);
    journal.stop(name, runner.effort);
    throw this.#signal.reason;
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
    const over = new AbortController();
    const stoppable = new LocalEngine(this.#context, AbortSignal.any([this.#signal, over.signal]));
    return race(this, entrants, wins, {
      winner: this.#journal.winner(),
      runStoppable: (lane) => lane(stoppable),
      onWin: async (lane) => {
        this.#journal.win(lane);
        over.abort();
      },
    });
  }
}
