import type { StepOutcome, StepRequest } from '../../core/engine.ts';
import type { Work } from '../../core/schemas/facts.ts';
import { commitDraft, keepWork } from '../../services/workspace/repository.ts';
import { requireSpace } from '../../services/workspace/space.ts';
import { collectWork } from '../../steps/collect.ts';
import { perform } from '../../steps/perform.ts';
import { Step } from '../../steps/step.ts';
import type { Effort } from './journal.ts';
import type { EngineContext } from './run-context.ts';

const SHORTEST_PART_MS = 100;

/** Runs one step in this process, for the local engine or for a Temporal worker. It records nothing. */
export class StepRunner {
  readonly #context: EngineContext;
  readonly #request: StepRequest;
  readonly #begun = performance.now();
  #step: Step | undefined;

  constructor(context: EngineContext, request: StepRequest) {
    this.#context = context;
    this.#request = request;
  }

  /** What the step has taken so far. */
  get effort(): Effort {
    const all = [...(this.#step?.parts ?? [])].map(([what, ms]) => ({ what, ms: Math.round(ms) }));
    const parts = all.filter(({ ms }) => ms >= SHORTEST_PART_MS);
    const ms = Math.round(performance.now() - this.#begun);
    return { ms, usage: this.#step?.usage, ...(parts.length > 0 && { parts }) };
  }

  /** Returns null if the signal stopped the step. */
  async run(signal: AbortSignal, logHeading = ''): Promise<StepOutcome | null> {
    const { key, phase } = this.#request;
    this.#step = new Step(this.#context, key, phase.role ?? phase.name, signal);
    this.#step.log.write(logHeading);
    try {
      signal.throwIfAborted();
      const outcome = await perform(this.#step, this.#request);
      if (outcome.outcome !== 'passed') requireSpace(this.#context.project);
      return outcome;
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    } finally {
      this.#step.close();
    }
  }

  /** After the step was stopped, commits the files that its agent had changed, if there are any. */
  async saveDraft(): Promise<Work | undefined> {
    const { project, spec, secrets, checkouts, emit } = this.#context;
    const { seat, facts } = this.#request;
    const checkout = checkouts.checkoutOf(seat);
    if (!checkout?.editing()) return undefined;
    const tree = await collectWork(this.#context, checkout, facts.work);
    let draft: Work | undefined;
    if (typeof tree !== 'string') {
      emit({ type: 'notice', text: `Some or all of the agent's edits are not kept. ${tree.message}` });
      draft = tree.work;
    } else if (tree !== facts.work.tree) {
      const commit = await commitDraft(project.root, tree, facts.work.base, secrets.hide(spec.title));
      await keepWork(project.root, spec.id, commit);
      draft = { ...facts.work, tree, commit, offer: 'draft' };
    }
    checkout.stopEditing();
    return draft;
  }
}
