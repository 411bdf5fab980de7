import { UsageError } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
import type { Task } from '../../services/board/task.ts';
import { RESUMED } from '../../services/board/task.ts';
import type { LoopSpec } from '../../services/config/run-spec.ts';
import { withDriver } from '../engines/driver.ts';
import type { Controls } from '../engines/run-context.ts';
import type { Project } from '../project/project.ts';
import { execute } from '../runs/execute.ts';
import { openGates } from '../runs/gates.ts';
import { resumeFrom } from '../runs/resume.ts';
import type { LoopForge } from './forge-link.ts';
import type { LandingTarget } from './landing-target.ts';
import { type News, notify } from './notify.ts';
import { type LoopContext, taskSpec } from './specs.ts';
import type { LoopSummary } from './summary.ts';

/** The loop resumes a run that a signal cancelled. `hive cancel` prevents that by detaching the run from its task. */
const UNFINISHED: RunStatus[] = ['interrupted', 'waiting', 'cancelled'];
const PLANNING_RUNS = 'loop/thinking/';
const DEFAULT_PAUSE_MS = 5 * 60_000;

export interface LoopControls extends Controls {
  onNotice?(text: string): void;
}

/** Starts or continues the loop's runs, and keeps track of what came of them. */
export class LoopRunner {
  readonly #target: LandingTarget;
  readonly forge: LoopForge | undefined;
  readonly #controls: LoopControls;
  #waitsInARow = 0;
  readonly landed: LoopSummary['landed'] = [];
  /** Set when a quota or a budget has run out, which would stop the next run too. */
  pause: { until: number; why: string } | undefined;

  constructor(target: LandingTarget, controls: LoopControls, forge?: LoopForge) {
    this.#target = target;
    this.forge = forge;
    this.#controls = controls;
  }

  /** Undefined if a person took the task away meanwhile, by closing it or by resuming its run themselves. */
  async work(context: LoopContext, task: Task): Promise<RunResult | undefined> {
    const { board, runs } = context.project;
    const remember = (run: string): void => {
      if (board.get(task.id).state !== 'active') throw new UsageError(`${task.id} was closed.`);
      board.update(task.id, { run });
    };
    try {
      return await this.#run(context, task.run, (work) => taskSpec(context, work, board.get(task.id)), remember, task);
    } catch (error) {
      const { state, run } = board.get(task.id);
      const isResumed = state === 'active' && run !== null && runs.find(run).status === 'running';
      if (!(error instanceof UsageError) || (state === 'active' && !isResumed)) throw error;
      if (isResumed) board.reassign(task.id, RESUMED);
      return undefined;
    }
  }

  /** Planning or reflection. One that was interrupted goes on under the same `name`. */
  runPlanning(context: LoopContext, name: string, makeSpec: (work: Work) => LoopSpec): Promise<RunResult> {
    const { project } = context;
    const earlier = this.isUnfinished(project, name) ? project.state.get<string>(`${PLANNING_RUNS}${name}`) : undefined;
    return this.#run(context, earlier, makeSpec, (run) => project.state.set(`${PLANNING_RUNS}${name}`, run));
  }

  isUnfinished({ state, runs }: Project, name: string): boolean {
    const run = state.get<string>(`${PLANNING_RUNS}${name}`);
    return run !== undefined && UNFINISHED.includes(runs.find(run).status) && !runs.isCancelRequested(run);
  }

  async tell(context: LoopContext, news: News): Promise<void> {
    const trouble = await notify(context, news);
    if (trouble) this.#controls.onNotice?.(trouble);
  }

  /** Sends the forge what is new here, and takes in what is new there. */
  async sync(context: LoopContext): Promise<void> {
    await this.forge?.sync(({ landed, ...news }) => {
      if (landed) this.landed.push(landed);
      return this.tell(context, news);
    });
  }

  async #run(
    context: LoopContext,
    earlier: string | null | undefined,
    makeSpec: (work: Work) => LoopSpec,
    remember: (run: string) => void,
    task?: Task,
  ): Promise<RunResult> {
    const { project } = context;
    const options = { ...this.#controls, mergeQueue: context.mergeQueue };
    let result: RunResult;
    if (earlier && [...UNFINISHED, 'running'].includes(project.runs.find(earlier).status)) {
      result = await resumeFrom(project, earlier, UNFINISHED, options);
    } else {
      const { work, pull } = await this.#target.start(context, this.#controls, task);
      const spec = { ...makeSpec(work), pull };
      result = await withDriver(project, spec.config, (driver) => {
        project.database.transaction(() => {
          project.runs.create(spec);
          remember(spec.id);
        });
        return execute(driver, project, spec, options);
      });
    }
    await this.#report(context, result);
    await this.sync(context);
    return result;
  }

  async #report(context: LoopContext, run: RunResult): Promise<void> {
    const { project, into } = context;
    const { id, task, title, commit, status, failure, fixTask } = run;
    if (run.landed) {
      this.landed.push({ task, title, run: id, commit });
      await this.tell(context, { event: 'landed', message: `Landed on ${into}: ${title}`, run });
    }
    if (status !== 'waiting') this.#waitsInARow = 0;
    const message = `${title}: ${failure?.message ?? run.notChecked[0] ?? status}`;
    if (status === 'failed') await this.tell(context, { event: 'failed', message, run });
    const isBlocked = [task, fixTask].some((other) => other && project.board.get(other).state === 'blocked');
    if (isBlocked) await this.tell(context, { event: 'needs_person', message, run });
    else if (status === 'waiting') {
      // A provider that keeps saying "now" is asked less and less often.
      const backOff = Math.min(DEFAULT_PAUSE_MS, 1000 * 4 ** this.#waitsInARow++);
      const until = Date.now() + Math.max(backOff, openGates(project, id)[0]?.retryAfterMs ?? DEFAULT_PAUSE_MS);
      this.pause = { until, why: message };
    }
  }
}
