import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type StepOutcome, type StepRequest, workIn } from '../../../../core/engine.ts';
import { EnvironmentError } from '../../../../core/errors.ts';
import type { Listener, RunEvent } from '../../../../core/events.ts';
import type { Usage } from '../../../../core/schemas/usage.ts';
import { sequence } from '../../../../core/workflow.ts';
import { mergeLayers } from '../../../../services/config/load.ts';
import type { RunSpec } from '../../../../services/config/run-spec.ts';
import type { Config } from '../../../../services/config/schema.ts';
import { tryGit } from '../../../../services/workspace/git.ts';
import { scratchFolderOf } from '../../../../services/workspace/pool.ts';
import { workRef } from '../../../../services/workspace/repository.ts';
import { requireSpace } from '../../../../services/workspace/space.ts';
import { logFileOf } from '../../../../steps/log.ts';
import { perform } from '../../../../steps/perform.ts';
import { Step } from '../../../../steps/step.ts';
import type { Project } from '../../../project/project.ts';
import { nameOf } from '../../journal.ts';
import { type EngineContext, openUnrecordedContext } from '../../run-context.ts';
import { type Depot, refOf } from '../depot.ts';
import type { Brief, Pulse, Report } from '../messages.ts';
import type { Delivery } from '../protocol.ts';
import type { Patience } from '../transfer.ts';
import { LogTail } from './tail.ts';

/** What a worker brings to each step. */
export interface Workshop {
  name: string;
  project: Project;
  config: Config;
  depot: Depot;
  onEvent?: Listener;
}

/** The run's rules with this machine's agents. A run cannot turn this machine's sandbox off. */
function specOf({ spec, config, phases }: Brief, { facts }: StepRequest, own: Config): RunSpec {
  const rules = mergeLayers([{ source: 'the run', values: config }]);
  const secrets = [...rules.secrets, ...own.secrets];
  return {
    ...spec,
    workflow: sequence(
      spec.id,
      phases.map((phase) => ({ ...phase, agents: [] })),
    ),
    given: facts,
    config: { ...rules, agents: own.agents, secrets, sandbox: own.sandbox || rules.sandbox },
  };
}

/** One delivery of a step on a worker. */
export class Job {
  readonly #workshop: Workshop;
  readonly #delivery: Delivery;
  readonly #request: StepRequest;
  readonly #brief: Brief;
  readonly #context: EngineContext;
  readonly #tail: LogTail;
  readonly #begun = performance.now();
  readonly #notices: string[] = [];
  #activity: string | undefined;
  #step: Step | undefined;

  constructor(workshop: Workshop, delivery: Delivery, request: StepRequest, brief: Brief) {
    this.#workshop = workshop;
    this.#delivery = delivery;
    this.#request = { ...request, notes: brief.notes };
    this.#brief = brief;
    const scratch = scratchFolderOf(workshop.project.poolFolder);
    mkdirSync(scratch, { recursive: true });
    const project = { ...workshop.project, logsFolder: mkdtempSync(join(scratch, `${brief.spec.id}-`)) };
    const onEvent = (event: RunEvent): void => this.#hear(event);
    this.#context = openUnrecordedContext(project, specOf(brief, request, workshop.config), { onEvent });
    this.#tail = new LogTail(this.#logFile(request.key), delivery.logStart);
  }

  get usage(): Usage | undefined {
    return this.#step?.usage;
  }

  pulse(): Pulse {
    return { ...this.#effort(), activity: this.#activity, log: this.#tail.next() };
  }

  /** Does the step, unless the signal stops it. */
  async run(signal: AbortSignal): Promise<Report> {
    const depot = this.#depot({ signal });
    const { emit } = this.#context;
    const name = nameOf(this.#request);
    if (name.agent === null) this.#requireCopies();
    for (const need of this.#brief.needs) await depot.fetch(need);
    await depot.remember(this.#request.facts.work.base);
    emit({ type: 'step.started', ...name });
    const outcome = await this.#perform(signal).finally(() => this.#step?.close());
    await this.#context.close();
    const baseIsRed = outcome?.outcome === 'rejected' && Boolean(outcome.baseIsRed);
    const { worker, ...effort } = this.#effort();
    emit(
      outcome ? { type: 'step.finished', ...name, ...effort, outcome } : { type: 'step.stopped', ...name, ...effort },
    );
    const logs = { log: this.#readLog(name.key), baseLog: this.#readLog('base') };
    return { worker, ...effort, outcome, ...logs, baseIsRed, notices: this.#notices };
  }

  /** Pushes the report, and with it the step's work. Returns its commit. */
  async send(report: Report, patience: Patience): Promise<string> {
    const { project } = this.#workshop;
    const depot = this.#depot(patience);
    const { id } = this.#brief.spec;
    const work = report.outcome ? workIn(report.outcome) : undefined;
    const commit = await depot.pack(JSON.stringify(report), work?.commit);
    await depot.push({ commit, ref: refOf(id, 'reports', this.#delivery.id) });
    // The owner keeps the work from now on, and may be this very repository.
    if (work && !project.runs.has(id)) await tryGit(project.root, ['update-ref', '-d', workRef(id, work.commit)]);
    return commit;
  }

  /** A notice for the worker's own terminal. */
  tell(text: string): void {
    this.#workshop.onEvent?.({ type: 'notice', text, run: this.#brief.spec.id, at: Date.now() });
  }

  hide(text: string): string {
    return this.#context.secrets.hide(text);
  }

  async close(): Promise<void> {
    await this.#context.close();
    rmSync(this.#context.project.logsFolder, { recursive: true, force: true });
  }

  async #perform(signal: AbortSignal): Promise<StepOutcome | null> {
    const { key, phase } = this.#request;
    this.#step = new Step(this.#context, key, phase.role ?? phase.name, signal);
    this.#step.log.write(`--- on the worker ${this.#workshop.name} ---\n`);
    try {
      signal.throwIfAborted();
      const outcome = await perform(this.#step, this.#request);
      if (outcome.outcome !== 'passed') requireSpace(this.#context.project);
      return outcome;
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    }
  }

  /** Tests that skip without such a file would pass here, where they fail for the owner. */
  #requireCopies(): void {
    const missing = this.#brief.copies.filter((path) => !existsSync(join(this.#workshop.project.root, path)));
    if (missing.length > 0) throw new EnvironmentError(`Its clone lacks ${missing.join(', ')}, which "copy" names.`);
  }

  #depot(patience: Patience): Depot {
    const onDelay = (text: string): void => {
      this.#activity = text;
      this.tell(text);
    };
    return this.#workshop.depot.with({ ...patience, onDelay });
  }

  #hear(event: RunEvent): void {
    if (event.type === 'step.progress') this.#activity = event.activity ?? this.#activity;
    if (event.type === 'notice') this.#notices.push(event.text);
    this.#workshop.onEvent?.(event);
  }

  #effort(): Pick<Pulse, 'worker' | 'ms' | 'usage'> {
    return { worker: this.#workshop.name, ms: Math.round(performance.now() - this.#begun), usage: this.usage };
  }

  #logFile(key: string): string {
    return logFileOf(this.#context.project.logsFolder, this.#brief.spec.id, key);
  }

  #readLog(key: string): string {
    return existsSync(this.#logFile(key)) ? readFileSync(this.#logFile(key), 'utf8') : '';
  }
}
