import { randomBytes } from 'node:crypto';
import type { Ending } from '../../../../core/ending.ts';
import type { Setback, StepOutcome, StepRequest } from '../../../../core/engine.ts';
import { failed } from '../../../../core/outcome.ts';
import { faultOf } from '../../../../steps/step.ts';
import { Journal, nameOf } from '../../journal.ts';
import { LocalEngine } from '../../local.ts';
import type { EngineContext } from '../../run-context.ts';
import type { Shelved } from '../depot.ts';
import type { Begun, Delivery, DeliveryEnd, Desk, Order, Otherwise } from '../protocol.ts';
import { stepQueue } from '../queues.ts';
import { anyoneTakes, nobodyTakes } from '../roll.ts';
import { briefOf } from './brief.ts';
import type { Line } from './line.ts';
import { logSize } from './logs.ts';
import { Post } from './post.ts';

/** The step is not wanted any more, which is no failure: the run was cancelled, or another lane won. */
export class NotWanted extends Error {}

/** Keeps a run's books for its workflow. Any call may come twice, also to two owners in turn. */
export class OwnerDesk implements Desk {
  readonly post: Post;
  /** The ending of a run that has stopped to wait. */
  readonly paused: Promise<Ending>;
  readonly #context: EngineContext;
  readonly #line: Line;
  readonly #journal: Journal;
  readonly #won = new AbortController();
  readonly #signal: AbortSignal;
  readonly #begun = new Map<string, Promise<Begun>>();
  readonly #handedOut = new Map<string, Delivery>();
  #onPause: (ending: Ending) => void = () => {};

  constructor(context: EngineContext, line: Line, signal: AbortSignal) {
    this.#context = context;
    this.#line = line;
    this.#journal = new Journal(context);
    this.#signal = AbortSignal.any([signal, this.#won.signal]);
    const onDelay = (text: string): void => context.emit({ type: 'notice', text });
    this.post = new Post(context, line.site.depot.with({ ms: line.heartbeatMs, signal, onDelay }));
    this.paused = new Promise((resolve) => {
      this.#onPause = resolve;
    });
  }

  begin(request: StepRequest): Promise<Begun> {
    const begun = this.#begun.get(request.key) ?? this.#begin(request);
    this.#begun.set(request.key, begun);
    return begun;
  }

  async finish(delivery: Delivery, end: DeliveryEnd, otherwise: Otherwise): Promise<StepOutcome | null> {
    const { key, phase, action, agent } = delivery;
    const { emit, secrets } = this.#context;
    const news = await this.post.receive(delivery, end);
    this.#handedOut.delete(key);
    const recorded = this.#journal.outcomeOf(key);
    if (recorded) return recorded;
    this.#begun.delete(key);
    const name = { key, phase, action, agent };
    if ('outcome' in news) return this.#journal.finish(name, secrets.hideIn(news.outcome), news.effort);
    if (otherwise === 'fail') {
      const deadly = `${news.lost}, and no worker before it finished this step either. It may be what ends them.`;
      const message = 'trouble' in end ? end.trouble : deadly;
      return this.#journal.finish(name, failed('environment', message), news.effort);
    }
    if (!this.#journal.isUnderWay(key)) return null;
    this.#journal.stop(name, news.effort);
    if (otherwise === 'again') emit({ type: 'notice', text: `${news.lost}. The ${phase} step is handed out again.` });
    return null;
  }

  /** For a workflow that is lost: takes what its workers have reported, and gives the others up. */
  async closeDeliveries(): Promise<void> {
    for (const delivery of [...this.#handedOut.values()]) await this.finish(delivery, { silent: true }, 'stop');
  }

  async wait(key: string, ms: number): Promise<number> {
    return this.#journal.wait(key, ms);
  }

  async won(lane: string): Promise<void> {
    const { project, spec, emit } = this.#context;
    if (project.history.find(spec.id, 'race.won').length === 0) emit({ type: 'race.won', lane });
    this.#won.abort();
  }

  async pause(ending: Ending): Promise<void> {
    this.#onPause(ending);
  }

  async #begin(request: StepRequest): Promise<Begun> {
    const { key, phase, agent } = request;
    const recorded = this.#journal.outcomeOf(key);
    if (recorded) return { outcome: recorded };
    if (phase.action === 'land' || this.#context.supplied[agent ?? '']) return { outcome: await this.#doHere(request) };

    const absence = await this.#absence(request);
    if (this.#signal.aborted) throw new NotWanted();
    const objection = this.#journal.start(request) ?? absence;
    if (objection) return { outcome: this.#journal.finish(nameOf(request), objection, { ms: 0 }) };
    const needs = await this.post.send(request.facts).catch(faultOf);
    if (this.#signal.aborted) {
      this.#journal.stop(nameOf(request), { ms: 0 });
      throw new NotWanted();
    }
    if ('outcome' in needs)
      return { outcome: this.#journal.finish(nameOf(request), this.#context.secrets.hideIn(needs), { ms: 0 }) };
    return { order: this.#order(request, needs) };
  }

  #order(request: StepRequest, needs: Shelved[]): Order {
    const { key, phase, agent } = request;
    const { site, heartbeatMs } = this.#line;
    const id = randomBytes(8).toString('hex');
    const delivery = { ...nameOf(request), action: phase.action, id, logStart: logSize(this.#context, key) };
    this.#handedOut.set(key, delivery);
    return {
      delivery,
      queue: stepQueue(site.queue, agent),
      heartbeatMs,
      brief: briefOf(this.#context, needs, this.#journal.notesFor(key)),
    };
  }

  /** The merge queue is the owner's, and so is an agent that its program supplied. */
  #doHere(request: StepRequest): Promise<StepOutcome> {
    return new LocalEngine(this.#context, this.#signal).step(request).catch((error: unknown) => {
      throw this.#signal.aborted ? new NotWanted() : error;
    });
  }

  /** Spares the wait for an agent that no worker has, where one has its fallback. */
  async #absence({ agent, fallbacks }: StepRequest): Promise<Setback | undefined> {
    if (fallbacks.length === 0) return undefined;
    const roll = await this.#line.roll();
    const isAtHand = (name: string | null): boolean =>
      anyoneTakes(roll, name) || Boolean(this.#context.supplied[name ?? '']);
    if (isAtHand(agent) || !fallbacks.some(isAtHand)) return undefined;
    return { ...failed('no_worker', nobodyTakes(agent)), passedOver: true };
  }
}
