import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Bounds, type ConfinedRun, runConfined } from '../base/process/confine/index.ts';
import { type Finished, type Job, runProcess } from '../base/process/run.ts';
import { type Confine, openSandbox } from '../base/process/sandbox.ts';
import { firstLine } from '../base/text/clip.ts';
import { plain } from '../base/text/plain.ts';
import { EnvironmentError, messageOf, TimeoutError } from '../core/errors.ts';
import { type Failed, failed, type Rejected } from '../core/outcome.ts';
import type { Usage } from '../core/schemas/usage.ts';
import type { AppContext } from '../services/app/context.ts';
import { withFreshServices } from '../services/app/services.ts';
import { portsOf, withServiceVariables } from '../services/app/variables.ts';
import { type Preparation, prepare } from '../services/checkouts/prepare.ts';
import { checkoutVariables } from '../services/checkouts/variables.ts';
import { describeUnmatched } from '../services/config/copies.ts';
import { durationMs } from '../services/config/values.ts';
import { findPython, type Python } from '../services/ecosystems/python/environment.ts';
import type { CheckContext } from '../services/proof/context.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import { remove } from '../services/workspace/files.ts';
import { scratchFolderOf } from '../services/workspace/pool.ts';
import { appContextOf } from './app-context.ts';
import type { RunContext, StepContext } from './context.ts';
import { diagnosisIn } from './diagnosis.ts';
import { logFileOf, StepLog } from './log.ts';

const toldOfCopies = new WeakSet<StepContext>();

export function faultOf(error: unknown): Failed {
  if (error instanceof TimeoutError) return failed('timeout', error.message);
  const isMachines = error instanceof EnvironmentError || (error instanceof Error && 'syscall' in error);
  return failed(isMachines ? 'environment' : 'crash', messageOf(error));
}

/** The tools of one step: its log, its diagnostics file, its time limit and its checkouts. */
export class Step<Context extends StepContext = RunContext> {
  readonly context: Context;
  readonly signal: AbortSignal;
  readonly log: StepLog;
  readonly scratch: string;
  readonly #env: Record<string, string>;
  readonly #key: string;
  readonly #diagnostics: string;
  #python: Promise<Python | undefined> | undefined;
  /** Set as soon as an agent is called. */
  usage: Usage | undefined;
  /** The milliseconds that each named part of the step has taken. */
  readonly parts = new Map<string, number>();

  constructor(context: Context, key: string, role: string, signal: AbortSignal) {
    const { id, title, repository, logsFolder, secrets } = context;
    this.context = context;
    this.signal = signal;
    this.#key = key;
    this.log = new StepLog(logFileOf(logsFolder, id, key), secrets);
    mkdirSync(scratchFolderOf(repository.poolFolder), { recursive: true });
    this.scratch = mkdtempSync(join(scratchFolderOf(repository.poolFolder), `${id}-`));
    this.#diagnostics = join(this.scratch, 'diagnostics.jsonl');
    writeFileSync(this.#diagnostics, '');
    this.#env = {
      HIVE_ROLE: role,
      HIVE_RUN_ID: id,
      HIVE_TASK_TITLE: title,
      HIVE_DIAGNOSTICS: this.#diagnostics,
    };
  }

  /** The variables for a command or an agent that works in the checkout at `directory`. */
  envIn(directory: string, own?: Record<string, string>): Record<string, string> {
    const { repository, config } = this.context;
    return {
      ...withServiceVariables(config, directory, checkoutVariables(repository.root, directory, own)),
      ...this.#env,
    };
  }

  /** What confined code in that checkout may reach. */
  servicePortsIn(directory: string): number[] {
    return portsOf(this.context.config, this.envIn(directory)).services;
  }

  #shown(text: string): string {
    return firstLine(this.context.secrets.hide(plain(text.slice(0, 2000))), 100);
  }

  async timed<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    const [name, start] = [this.#shown(what), performance.now()];
    return work().finally(() => this.parts.set(name, (this.parts.get(name) ?? 0) + performance.now() - start));
  }

  activity(text: string): void {
    const activity = this.#shown(text);
    if (activity) this.context.emit({ type: 'step.progress', key: this.#key, activity });
  }

  diagnosis(): Failed | Rejected | undefined {
    return diagnosisIn(this.#diagnostics);
  }

  /** Does `work` within the step's time limit. Throws once it has settled if it was stopped. */
  async limited<Result>(what: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { stepTimeout } = this.context.config.limits;
    const own = new AbortController();
    const cancel = (): void => own.abort(this.signal.reason);
    const expire = (): void => own.abort(new TimeoutError(`${what} did not finish within ${stepTimeout}.`));
    this.signal.throwIfAborted();
    this.signal.addEventListener('abort', cancel);
    const timer = setTimeout(expire, durationMs(stepTimeout));
    return work(own.signal).finally(() => {
      clearTimeout(timer);
      this.signal.removeEventListener('abort', cancel);
      own.signal.throwIfAborted();
    });
  }

  async sandbox(): Promise<Confine | undefined> {
    const { sandbox } = this.context.config;
    return sandbox ? openSandbox(sandbox, this.scratch, this.signal) : undefined;
  }

  /** For the user's own commands that need the whole machine: setup and git with its hooks. */
  run(
    job: Omit<Job, 'signal'> & Partial<Job>,
    shown: string = [job.command].flat().join(' '),
    confine?: Confine,
  ): Promise<Finished> {
    this.log.write(`$ ${shown}\n`);
    const onOutput: Job['onOutput'] = (text, stream) => {
      this.log.write(text);
      job.onOutput?.(text, stream);
    };
    const whole = { ...job, env: { ...this.envIn(job.cwd), ...job.env }, onOutput };
    return this.limited(`"${shown}"`, (signal) =>
      runProcess({
        ...(confine?.(whole) ?? whole),
        signal: job.signal ? AbortSignal.any([signal, job.signal]) : signal,
      }),
    );
  }

  /** For commands that run an agent's code. */
  async runSandboxed(job: Omit<Job, 'signal'>): Promise<Finished> {
    return this.run(job, undefined, await this.sandbox());
  }

  async #runConfined(job: Job, bounds: Bounds): Promise<ConfinedRun> {
    // Confinement is stricter than the sandbox, and the two cannot be nested.
    const sandbox = bounds.settings === false ? await this.sandbox() : undefined;
    const whole = { ...job, env: { ...this.envIn(job.cwd), ...job.env } };
    return this.limited(`"${job.command}"`, (signal) =>
      runConfined(
        { ...(sandbox?.(whole) ?? whole), signal: AbortSignal.any([signal, job.signal]) },
        { ...bounds, ports: this.servicePortsIn(job.cwd) },
      ),
    );
  }

  #findPython(): Promise<Python | undefined> {
    this.#python ??= findPython(this.context.repository.root, (job) => this.run(job));
    return this.#python;
  }

  /** Leaves the checkout with the files of `commit` and what `copy` and `setup` provide. */
  prepare(checkout: Checkout, commit: string, { withSetup = true } = {}): Promise<void> {
    this.#reportUnmatchedCopies();
    const settings = withSetup ? this.context.config : { ...this.context.config, setup: '' };
    const how: Preparation = {
      ...this.checkContext,
      settings,
      run: (job) => this.run(job),
      exclusively: (name, work) => this.context.leases.exclusively(name, work, this.signal),
      findPython: () => this.#findPython(),
    };
    return this.timed('preparing checkouts', () => prepare(checkout, commit, how));
  }

  #reportUnmatchedCopies(): void {
    const { context } = this;
    const text = toldOfCopies.has(context)
      ? undefined
      : describeUnmatched(context.repository.root, context.config.copy);
    toldOfCopies.add(context);
    if (text) context.emit({ type: 'notice', text });
  }

  get checkContext(): CheckContext {
    const { repository, config, cache, turns } = this.context;
    const { mutants, mutationTime } = config.limits;
    return {
      root: repository.root,
      settings: config,
      mutation: { limit: mutants, budgetMs: durationMs(mutationTime) },
      phaseCommands: Object.values(config.workflows)
        .flat()
        .flatMap((phase) => (typeof phase === 'object' && phase.run ? [phase.run] : [])),
      scratch: this.scratch,
      run: (job) => this.runSandboxed(job),
      runConfined: (job, bounds) => this.#runConfined(job, bounds),
      describePython: async () => (await this.#findPython())?.description,
      turns,
      notice: (text) => this.context.emit({ type: 'notice', text }),
      signal: this.signal,
      activity: (text) => this.activity(text),
      timed: (what, work) => this.timed(what, work),
      withCheckout: (commit, use, isConfined) =>
        this.withCleanCheckout(commit, (checkout) =>
          use(checkout.directory).finally(() => isConfined && checkout.dropRepository()),
        ),
      cache,
    };
  }

  get appContext(): AppContext {
    const { context, log, scratch, signal } = this;
    return appContextOf({
      context,
      log,
      scratch,
      signal,
      activity: (text) => this.activity(text),
      withPlace: (commit, use) =>
        this.withBareCheckout(commit, ({ directory }) => use({ directory, env: this.envIn(directory) })),
    });
  }

  /** Runs the project's services beside a prepared checkout, on empty data. */
  withServices<Result>(directory: string, use: () => Promise<Result>): Promise<Result> {
    return withFreshServices(this.appContext, { directory, env: this.envIn(directory) }, use);
  }

  withCleanCheckout<Result>(commit: string, use: (checkout: Checkout) => Promise<Result>): Promise<Result> {
    return this.withBareCheckout(commit, (checkout) => this.withServices(checkout.directory, () => use(checkout)));
  }

  /** A clean checkout without its services. */
  async withBareCheckout<Result>(commit: string, use: (checkout: Checkout) => Promise<Result>): Promise<Result> {
    const { checkout, giveBack } = this.context.pool.borrow('check', this.context.id);
    try {
      await this.prepare(checkout, commit);
      return await use(checkout);
    } finally {
      giveBack();
    }
  }

  close(): void {
    this.log.flush();
    remove(this.scratch);
    if (this.log.error) this.context.emit({ type: 'notice', text: `A step's log is incomplete: ${this.log.error}` });
  }
}
