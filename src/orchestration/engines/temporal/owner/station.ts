import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { ApplicationFailure, heartbeat } from '@temporalio/activity';
import { Worker } from '@temporalio/worker';
import type { Ending } from '../../../../core/ending.ts';
import type { TemporalSettings } from '../../../../services/config/schema.ts';
import type { Project } from '../../../project/project.ts';
import type { Driver } from '../../driver.ts';
import type { EngineContext } from '../../run-context.ts';
import { Crew } from '../crew.ts';
import { type Attachment, type Desk, WORKFLOW_BUNDLE } from '../protocol.ts';
import { deskQueue, workflowQueue } from '../queues.ts';
import { openSite, type Site } from '../site.ts';
import { NotWanted } from './desk.ts';
import { Tenure } from './tenure.ts';

const STORE_ID = 'temporal/store';
const HEARTBEAT_MS = 5000;

/** A desk's place at the station. */
export interface Seat {
  attachment: Attachment;
  /** Rejects once the desk, or the station, cannot go on. */
  failure: Promise<never>;
  leave(): Promise<void>;
}

interface Occupant {
  desk: Desk;
  calls: Set<Promise<unknown>>;
  fail(error: unknown): void;
}

function storeIdOf({ database, state }: Project): string {
  return database.transaction(() => {
    const id = state.get<string>(STORE_ID) ?? randomUUID();
    state.set(STORE_ID, id);
    return id;
  });
}

/** The Temporal workers of a process that owns runs: one for their workflows, and one for their desks. */
export class Station implements Driver {
  readonly site: Site;
  readonly settings: TemporalSettings;
  readonly workflowQueue: string;
  readonly #deskQueue: string;
  readonly #occupants = new Map<string, Occupant>();
  readonly #crew = new Crew();

  private constructor(project: Project, site: Site, settings: TemporalSettings) {
    this.site = site;
    this.settings = settings;
    this.workflowQueue = workflowQueue(site.queue, storeIdOf(project));
    this.#deskQueue = deskQueue(site.queue, randomUUID());
  }

  static async open(project: Project, settings: TemporalSettings): Promise<Station> {
    const station = new Station(project, await openSite(project.root, settings), settings);
    await station.#start().catch(async (error: unknown) => {
      await station.close();
      throw error;
    });
    return station;
  }

  drive(context: EngineContext, signal: AbortSignal): Promise<Ending | null> {
    const tenure = new Tenure(this, context, signal);
    return tenure.drive().finally(() => tenure.end());
  }

  recall(context: EngineContext): Promise<void> {
    const tenure = new Tenure(this, context, AbortSignal.abort());
    return tenure.recall().finally(() => tenure.end());
  }

  seat(desk: Desk): Seat {
    const id = randomUUID();
    const calls = new Set<Promise<unknown>>();
    const failure = new Promise<never>((_, fail) => {
      this.#occupants.set(id, { desk, calls, fail });
      if (this.#crew.broken.aborted) fail(this.#crew.broken.reason);
    });
    // Its tenure may be over by then.
    failure.catch(() => {});
    const leave = async (): Promise<void> => {
      this.#occupants.delete(id);
      await Promise.allSettled(calls);
    };
    return { attachment: { id, queue: this.#deskQueue }, failure, leave };
  }

  async close(): Promise<void> {
    await this.#crew.stop();
    await this.site.close();
  }

  async #start(): Promise<void> {
    const { broken } = this.#crew;
    const failAll = (error: unknown): void => {
      for (const { fail } of this.#occupants.values()) fail(error);
    };
    broken.addEventListener('abort', () => failAll(broken.reason));
    this.site.onParcelFailure = failAll;
    const activity =
      (name: keyof Desk) =>
      (id: string, ...args: unknown[]) =>
        this.#serve(id, name, args);
    const names: (keyof Desk)[] = ['begin', 'finish', 'wait', 'won', 'pause'];
    this.#crew.add(
      await Worker.create({
        ...this.site.forWorkers,
        taskQueue: this.#deskQueue,
        activities: Object.fromEntries(names.map((name) => [name, activity(name)])),
        // Every run that waits in the merge queue holds one.
        maxConcurrentActivityTaskExecutions: 1000,
      }),
    );
    this.#crew.add(
      await Worker.create({
        ...this.site.forWorkers,
        taskQueue: this.workflowQueue,
        workflowBundle: { codePath: fileURLToPath(new URL(WORKFLOW_BUNDLE, import.meta.url)) },
        // The process that last had a workflow may be gone.
        stickyQueueScheduleToStartTimeout: '1s',
        // Temporal would otherwise try a broken workflow for ever.
        workflowFailureErrorTypes: { '*': ['Error', 'NondeterminismError'] },
      }),
    );
  }

  async #serve(id: string, name: keyof Desk, args: unknown[]): Promise<unknown> {
    // The workflow then waits for the next owner. The reason stays out of its history.
    const refusal = ApplicationFailure.nonRetryable('This owner has left the run.');
    const occupant = this.#occupants.get(id);
    if (!occupant) throw refusal;
    const call: Promise<unknown> = Reflect.apply(occupant.desk[name], occupant.desk, args);
    const timer = setInterval(heartbeat, HEARTBEAT_MS);
    occupant.calls.add(call);
    try {
      return await call;
    } catch (error) {
      if (!(error instanceof NotWanted)) occupant.fail(error);
      throw refusal;
    } finally {
      clearInterval(timer);
      occupant.calls.delete(call);
    }
  }
}

const stations = new Map<string, { station: Promise<Station>; users: number }>();

/** The runs of one process share a station, which closes after the last. */
export async function withStation<Result>(
  project: Project,
  settings: TemporalSettings,
  work: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  const key = JSON.stringify([project.gitFolder, settings]);
  const shared = stations.get(key) ?? { station: Station.open(project, settings), users: 0 };
  stations.set(key, shared);
  shared.users++;
  let station: Station | undefined;
  try {
    station = await shared.station;
    return await work(station);
  } finally {
    if (--shared.users === 0) {
      stations.delete(key);
      await station?.close();
    }
  }
}
