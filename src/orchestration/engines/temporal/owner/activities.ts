import { randomBytes } from 'node:crypto';
import type { Setback, StepOutcome, StepRequest } from '../../../../core/engine.ts';
import { failed } from '../../../../core/outcome.ts';
import { differingPages } from '../../../../core/pages.ts';
import { packPictures } from '../../../../services/app/pictures.ts';
import { workRef } from '../../../../services/workspace/repository.ts';
import { faultOf } from '../../../../steps/step.ts';
import { Journal, nameOf } from '../../journal.ts';
import { LocalEngine } from '../../local.ts';
import { type GitTransport, refOf } from '../git-transport.ts';
import { sizeOf } from '../log-stream.ts';
import type { RemoteCommit, StepInput } from '../messages.ts';
import { anyoneTakes, listWorkers, nobodyTakes } from '../presence.ts';
import { type Begun, type Delivery, type DeliveryEnd, type IfUnfinished, stepQueue } from '../protocol.ts';
import { stepInputOf } from './inputs.ts';
import { collectResult, logOf } from './reports.ts';
import type { RunClient } from './run-client.ts';

/** The step is not wanted any more, which is no failure: the run was cancelled, or another lane won. */
export class StepNotWanted extends Error {}

/** The owner's activities around each step. Temporal may repeat any call, also to the run's next owner. */
export class StepActivities {
  readonly #client: RunClient;
  readonly #journal: Journal;
  readonly #transport: GitTransport;
  readonly #signal: AbortSignal;
  readonly #raceWon = new AbortController();
  readonly #begun = new Map<string, Promise<Begun>>();
  readonly #handedOut = new Map<string, Delivery>();
  readonly #pushed = new Map<string, Promise<RemoteCommit>>();

  constructor(client: RunClient, signal: AbortSignal) {
    const onDelay = (text: string): void => client.context.emit({ type: 'notice', text });
    this.#client = client;
    this.#journal = new Journal(client.context);
    this.#transport = client.connection.transport.with({ retryMs: client.heartbeatMs, signal, onDelay });
    this.#signal = AbortSignal.any([signal, this.#raceWon.signal]);
  }

  begin(request: StepRequest): Promise<Begun> {
    const begun =
      this.#begun.get(request.key) ??
      this.#begin(request).catch((error: unknown) => {
        throw this.#signal.aborted ? new StepNotWanted() : error;
      });
    this.#begun.set(request.key, begun);
    return begun;
  }

  async finish(delivery: Delivery, end: DeliveryEnd, ifUnfinished: IfUnfinished): Promise<StepOutcome | null> {
    const [journal, { context }] = [this.#journal, this.#client];
    const { id, logStart, ...name } = delivery;
    const result = await collectResult(context, this.#transport, delivery, end);
    const { outcome, whyUnfinished, draft, pushed } = result;
    if (pushed) this.#pushed.set(pushed.commit, Promise.resolve(pushed));
    this.#handedOut.delete(name.key);
    const recorded = journal.outcomeOf(name.key);
    if (recorded) return recorded;
    this.#begun.delete(name.key);

    const notify = (text: string): void => context.emit({ type: 'notice', text });
    const interruption = ifUnfinished !== 'stop' && journal.interruptionOf(name.key);
    if (interruption && (!outcome || 'unclaimed' in end)) {
      if ('trouble' in end) notify(`The files of the interrupted step did not arrive. ${end.trouble}`);
      return journal.finish(name, { ...interruption, work: draft }, result);
    }
    if (outcome) return journal.finish(name, context.secrets.hideIn(outcome), result);
    if (ifUnfinished === 'fail') {
      const deadly = `${whyUnfinished}, and no worker before it finished this step either. It may be what ends them.`;
      return journal.finish(name, failed('environment', 'trouble' in end ? end.trouble : deadly), result);
    }
    if (!journal.isUnderWay(name.key)) return null;
    journal.stop(name, result);
    if (draft) notify(`The edits of an interrupted agent are kept at ${workRef(context.spec.id, draft.commit)}.`);
    if (ifUnfinished === 'again') notify(`${whyUnfinished}. The ${name.phase} step is handed out again.`);
    return null;
  }

  async wait(key: string, ms: number): Promise<number> {
    return this.#journal.wait(key, ms);
  }

  async won(lane: string): Promise<void> {
    this.#journal.win(lane);
    this.#raceWon.abort();
  }

  /** After the workflow was lost, takes the reports that its workers have pushed and gives the other steps up. */
  async closeDeliveries(): Promise<void> {
    for (const delivery of [...this.#handedOut.values()]) await this.finish(delivery, { silent: true }, 'stop');
  }

  async #begin(request: StepRequest): Promise<Begun> {
    const [journal, { context, connection, heartbeatMs }] = [this.#journal, this.#client];
    const { key, phase, agent } = request;
    const name = nameOf(request);
    // The merge queue is in this process, and so is an agent that its program supplied.
    if (journal.outcomeOf(key) || phase.action === 'land' || context.supplied[agent ?? ''])
      return { outcome: await new LocalEngine(context, this.#signal).step(request) };

    const missingAgent = await this.#missingAgent(request);
    this.#signal.throwIfAborted();
    const needs = journal.start(request) ?? missingAgent ?? (await this.#pushCommits(request).catch(faultOf));
    if (this.#signal.aborted) journal.stop(name, { ms: 0 });
    this.#signal.throwIfAborted();
    if ('outcome' in needs) return { outcome: journal.finish(name, context.secrets.hideIn(needs), { ms: 0 }) };

    const id = randomBytes(8).toString('hex');
    const delivery = { ...name, action: phase.action, id, logStart: sizeOf(logOf(context, key)) };
    this.#handedOut.set(key, delivery);
    const brief = stepInputOf(context, needs, journal.notesFor(key));
    return { order: { delivery, queue: stepQueue(connection.queue, agent), heartbeatMs, brief } };
  }

  /** Puts the commits that a step may need where a worker can fetch them. */
  async #pushCommits({ phase, facts }: StepRequest): Promise<Pick<StepInput, 'needs' | 'pictures'>> {
    const { work, landed = work.base, inspections = [], evidence } = facts;
    const { id, given, attachments } = this.#client.context.spec;
    const push = (commit: string): Promise<RemoteCommit> => {
      const ref = refOf(id, 'commits', commit);
      const pushed = this.#pushed.get(commit) ?? this.#transport.push({ commit, ref });
      this.#pushed.set(commit, pushed);
      return pushed;
    };
    // A reviewer is shown what has changed since the version that it last saw.
    const reviewed = inspections.map(({ commit }) => commit).filter((commit) => this.#pushed.has(commit));
    const commits = [work.base, work.commit, given.work.commit, landed, attachments?.commit ?? landed, ...reviewed];
    const pages = phase.action === 'review' ? differingPages(evidence?.pages) : [];
    const parcel = pages.length > 0 && JSON.stringify(packPictures(this.#client.context.project, pages));
    return {
      needs: await Promise.all([...new Set(commits)].map(push)),
      pictures: parcel ? await push(await this.#transport.commitJson(parcel)) : undefined,
    };
  }

  /** Passes over an agent that no worker has, if one has its fallback. */
  async #missingAgent({ agent, fallbacks }: StepRequest): Promise<Setback | undefined> {
    if (fallbacks.length === 0) return undefined;
    const { connection, context } = this.#client;
    const workers = await this.#client.call(() => listWorkers(connection), this.#signal);
    const isAtHand = (name: string | null): boolean => anyoneTakes(workers, name) || !!context.supplied[name ?? ''];
    if (isAtHand(agent) || !fallbacks.some(isAtHand)) return undefined;
    return { ...failed('no_worker', nobodyTakes(agent)), passedOver: true };
  }
}
