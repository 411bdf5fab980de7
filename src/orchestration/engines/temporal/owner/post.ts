import * as z from 'zod';
import { type Setback, type StepOutcome, workIn } from '../../../../core/engine.ts';
import type { Facts } from '../../../../core/facts.ts';
import { failed } from '../../../../core/outcome.ts';
import { stepOutcomeSchema } from '../../../../core/schemas/outcome.ts';
import { keepWork } from '../../../../services/workspace/repository.ts';
import type { Effort } from '../../journal.ts';
import type { EngineContext } from '../../run-context.ts';
import { type Depot, refOf, type Shelved } from '../depot.ts';
import { pulse, report } from '../messages.ts';
import type { Delivery, DeliveryEnd } from '../protocol.ts';
import { nobodyTakes } from '../roll.ts';
import { extendLog, logSize } from './logs.ts';

/** What became of a delivery: the step's outcome, or why it has none. */
export type News = { effort: Effort } & ({ outcome: StepOutcome } | { lost: string });

const MISLAID = failed(
  'environment',
  "A worker's report is not on this remote. Its clone may be of another one of the same name: set engine.queue.",
);

/** What goes between one run's owner and the git remote. */
export class Post {
  readonly #context: EngineContext;
  readonly #depot: Depot;
  readonly #shelved = new Map<string, Promise<Shelved>>();

  constructor(context: EngineContext, depot: Depot) {
    this.#context = context;
    this.#depot = depot;
  }

  /** Puts the commits that a step may need where a worker can fetch them. */
  send({ work: { base, commit }, landed = base }: Facts): Promise<Shelved[]> {
    return Promise.all([...new Set([base, commit, landed])].map((one) => this.#shelve(one)));
  }

  async receive(delivery: Delivery, end: DeliveryEnd): Promise<News> {
    const { spec } = this.#context;
    if ('unclaimed' in end) {
      return { effort: { ms: 0 }, outcome: failed('no_worker', `${nobodyTakes(delivery.agent)} Start "hive worker".`) };
    }
    if ('trouble' in end) {
      const effort = { ms: 0, usage: end.usage };
      return end.isFinal
        ? { effort, outcome: failed('environment', end.trouble) }
        : { effort, lost: end.trouble.replace(/\.$/, '') };
    }
    const ref = refOf(spec.id, 'reports', delivery.id);
    // A worker that fell silent may still have finished the step.
    const parcel = 'report' in end ? { commit: end.report, ref } : await this.#depot.find(ref);
    if (parcel) return this.#read(delivery, parcel);
    const last = pulse.safeParse('lastPulse' in end && end.lastPulse).data;
    if (!last) return { effort: { ms: 0 }, lost: 'The worker fell silent' };
    extendLog(this.#context, delivery.key, last.log);
    return { effort: { ms: last.ms, usage: last.usage }, lost: `The worker ${last.worker} fell silent` };
  }

  #shelve(commit: string): Promise<Shelved> {
    const parcel = { commit, ref: refOf(this.#context.spec.id, 'commits', commit) };
    const shelved = this.#shelved.get(commit) ?? this.#depot.push(parcel).then(() => parcel);
    this.#shelved.set(commit, shelved);
    return shelved;
  }

  /** Undefined if the remote answers, but does not have it. */
  #unpack(parcel: Shelved): Promise<string | undefined> {
    return this.#depot.unpack(parcel).catch(async (error: unknown) => {
      if (await this.#depot.with({}).find(parcel.ref)) throw error;
      return undefined;
    });
  }

  async #read({ key, action, logStart }: Delivery, parcel: Shelved): Promise<News> {
    const context = this.#context;
    const { project, spec } = context;
    const schema = report.extend({ outcome: stepOutcomeSchema(action).nullable() });
    const text = await this.#unpack(parcel);
    if (text === undefined) return { effort: { ms: 0 }, outcome: MISLAID };
    const { data, error } = schema.safeParse(JSON.parse(text));
    if (error) return { effort: { ms: 0 }, outcome: unreadable(error) };

    extendLog(context, key, { at: logStart, text: data.log });
    if (logSize(context, 'base') === 0) extendLog(context, 'base', { at: 0, text: data.baseLog });
    const told = project.history.find(spec.id, 'notice').map(({ text }) => text);
    for (const text of data.notices) if (!told.includes(text)) context.emit({ type: 'notice', text });

    const effort = { ms: data.ms, usage: data.usage };
    if (!data.outcome) return { effort, lost: `The worker ${data.worker} was stopped` };
    const work = workIn(data.outcome);
    if (work && work.commit !== work.base) {
      await keepWork(project.root, spec.id, work.commit);
      this.#shelved.set(work.commit, Promise.resolve({ commit: work.commit, ref: parcel.ref }));
    }
    return { effort, outcome: withPlace(data.outcome, data.worker) };
  }
}

/** Says which machine to mend. */
function withPlace(outcome: StepOutcome, worker: string): StepOutcome {
  const isMachines = outcome.outcome === 'failed' && ['environment', 'auth'].includes(outcome.kind);
  return isMachines ? { ...outcome, message: `On the worker ${worker}: ${outcome.message}` } : outcome;
}

function unreadable(error: z.ZodError): Setback {
  return failed('environment', `A worker's report cannot be read. Is its Hive this version? ${z.prettifyError(error)}`);
}
