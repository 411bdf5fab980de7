import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { Ending } from '../../../../core/ending.ts';
import type { TemporalSettings } from '../../../../services/config/schema.ts';
import type { Project } from '../../../project/project.ts';
import type { Driver } from '../../run-context.ts';
import { connect } from '../connection.ts';
import { WORKFLOW_BUNDLE } from '../protocol.ts';
import { RunClient } from './run-client.ts';
import { OwnerSession } from './session.ts';

interface TemporalDriver extends Driver {
  close(): Promise<void>;
}

const STORE_ID = 'temporal/store';

/** Connects, and starts the SDK worker that runs the workflows of all the store's runs. */
async function openDriver({ root, database, state }: Project, settings: TemporalSettings): Promise<TemporalDriver> {
  const store = database.transaction(() => {
    const id = state.get<string>(STORE_ID) ?? randomUUID();
    state.set(STORE_ID, id);
    return id;
  });
  const connection = await connect(root, settings);
  const taskQueue = `${connection.queue}/workflows/${store}`;
  const starting = connection.startWorker({
    taskQueue,
    workflowBundle: { codePath: fileURLToPath(new URL(WORKFLOW_BUNDLE, import.meta.url)) },
    // The process that last had a workflow may be gone.
    stickyQueueScheduleToStartTimeout: '1s',
    // Temporal would otherwise try a broken workflow for ever.
    workflowFailureErrorTypes: { '*': ['Error', 'NondeterminismError'] },
  });
  const stopWorker = await starting.catch((error: unknown) => connection.close().then(() => Promise.reject(error)));
  const drive: Driver['drive'] = (context, signal): Promise<Ending | null> =>
    new OwnerSession(new RunClient(connection, settings, context), taskQueue, signal).run();
  return {
    drive,
    recall: async (context) => void (await drive(context, AbortSignal.abort())),
    close: () => stopWorker().then(connection.close),
  };
}

const drivers = new Map<string, { driver: Promise<TemporalDriver>; users: number }>();

/** The runs of one process share a driver, which closes after the last. */
export async function withSharedDriver<Result>(
  project: Project,
  settings: TemporalSettings,
  work: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  const key = JSON.stringify([project.gitFolder, settings]);
  const shared = drivers.get(key) ?? { driver: openDriver(project, settings), users: 0 };
  drivers.set(key, shared);
  shared.users++;
  let driver: TemporalDriver | undefined;
  try {
    driver = await shared.driver;
    return await work(driver);
  } finally {
    if (--shared.users === 0) {
      drivers.delete(key);
      await driver?.close();
    }
  }
}
