import { appPlace, runAppCommand } from './commands.ts';
import type { AppContext, Place } from './context.ts';
import { restoreSeed, type Seed } from './seed.ts';
import { lastWordsOf, withServer } from './server.ts';
import { withServices } from './services.ts';
import { portsOf } from './variables.ts';

export interface RunningApp {
  origin: string;
  port: number;
  /** The end of what it has printed. */
  output(): string;
  ended: Promise<void>;
}

export interface Start {
  seed: Seed;
  /** Whether the data is an earlier version's. */
  upgrades: boolean;
}

const REFUSED_HOST = [400, 403, 421];
const ANSWER_MS = 5000;

/** Some servers listen only on ::1, and some frameworks answer under only one of the two names. */
async function originOf(port: number, signal: AbortSignal): Promise<string> {
  async function rankOf(origin: string): Promise<number> {
    const options = { redirect: 'manual', signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]) } as const;
    const response = await fetch(`${origin}/favicon.ico`, options).catch(() => undefined);
    await response?.body?.cancel();
    return response ? 2 - Number(REFUSED_HOST.includes(response.status)) : 0;
  }
  const [byNumber, byName] = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  const rank = await rankOf(byName);
  return rank < 2 && (await rankOf(byNumber)) > rank ? byNumber : byName;
}

/** Runs the application with its services on a copy of the seed. Throws `SetupError` if it does not come up. */
export function withApp<Result>(
  context: AppContext,
  place: Place,
  { seed, upgrades }: Start,
  use: (app: RunningApp) => Promise<Result>,
): Promise<Result> {
  const { app } = context.settings;
  if (!app) throw new Error('No app is configured');
  restoreSeed(seed, place);
  const port = portsOf(context.settings, place.env).app;
  return withServices(context, place, async () => {
    if (upgrades) await runAppCommand(context, place, 'upgrade');
    context.activity('waiting for the application to listen on $HIVE_PORT');
    const server = { label: 'The application', start: app.start, port };
    return withServer(context, appPlace(context, place), server, async (state, ended) =>
      use({ origin: await originOf(port, context.signal), port, ended, output: () => lastWordsOf(state.output) }),
    );
  });
}

/** The application of one commit, which starts when it is first needed and runs until it is stopped. */
export class AppOnDemand {
  readonly #launch: (use: (app: RunningApp) => Promise<void>) => Promise<void>;
  #app: Promise<RunningApp> | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  #release = (): void => {};

  constructor(context: AppContext, commit: string, start: Start) {
    this.#launch = (use) => context.withPlace(commit, (place) => withApp(context, place, start, use));
  }

  get(): Promise<RunningApp> {
    this.#app ??= new Promise((resolve, reject) => {
      const released = new Promise<void>((release) => (this.#release = release));
      let hasStarted = false;
      const use = (app: RunningApp): Promise<void> => {
        hasStarted = true;
        resolve(app);
        return released;
      };
      // A failure to start belongs to `get`, and a later one to `stop`.
      this.#ended = this.#launch(use).then(
        () => undefined,
        (error: unknown) => (hasStarted ? error : reject(error)),
      );
    });
    return this.#app;
  }

  async stop(): Promise<void> {
    this.#release();
    const error = await this.#ended;
    if (error) throw error;
  }
}
