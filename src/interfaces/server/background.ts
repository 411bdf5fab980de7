import { messageOf, UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../operations/project.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';

/** The work that a server has started and must see to its end. */
export class Background {
  readonly #project: Project;
  readonly #onTrouble: (text: string) => void;
  readonly #stop = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();

  constructor(project: Project, onTrouble: (text: string) => void) {
    this.#project = project;
    this.#onTrouble = onTrouble;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  async track<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    if (this.signal.aborted) throw new UsageError('Hive is stopping.');
    const pending = work(this.signal);
    this.#pending.add(pending);
    return pending.finally(() => this.#pending.delete(pending));
  }

  /** Returns as soon as the run has started. What breaks after that goes into the run's history. */
  launch(work: (controls: Controls) => Promise<RunResult>): Promise<RunResult> {
    return new Promise((resolve, reject) => {
      let id: string | undefined;
      const onEvent: Controls['onEvent'] = (event) => {
        if (event.type !== 'run.started') return;
        id = event.run;
        resolve(this.#project.runs.find(id));
      };
      this.track((signal) => work({ signal, onEvent }))
        .then(resolve, (error: unknown) => (id ? this.#report(id, error) : reject(error)))
        .catch((error: unknown) => this.#onTrouble(messageOf(error)));
    });
  }

  /** Cancels the runs, and returns once nothing of them is left. */
  async stop(): Promise<void> {
    this.#stop.abort(new Error('Hive is stopping.'));
    await Promise.allSettled(this.#pending);
  }

  #report(run: string, error: unknown): void {
    const text = `Run ${run} broke off: ${messageOf(error)}`;
    this.#onTrouble(text);
    this.#project.history.record(run, { type: 'notice', text });
  }
}
