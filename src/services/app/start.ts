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
    context.activity('starting the app');
    return withServer(context, appPlace(context, place), { label: 'The app', start: app.start, port }, (state, ended) =>
      use({ origin: `http://localhost:${port}`, port, ended, output: () => lastWordsOf(state.output) }),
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
