import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../base/text/digest.ts';
import { pinnedGoal } from '../../services/board/planning.ts';
import { IN_REVIEW, RESUMED } from '../../services/board/task.ts';
import type { Project } from '../project/project.ts';
import { accountOfBoard, accountOfRuns } from './accounts.ts';
import { TaskQueue, workTasks } from './cycle.ts';
import type { LoopControls, LoopRunner } from './runner.ts';
import { type LoopContext, planningSpec, reflectionSpec } from './specs.ts';

export interface LoopOptions extends LoopControls {
  /** Stays pinned for later loops; an empty one unpins. */
  goal?: string;
  jobs?: number;
  cycles?: number;
  into?: string;
  watch?: boolean;
  /** Plans the next milestone, and leaves its tasks on the board unbuilt. */
  planOnly?: boolean;
  /** Opens a pull request for each task, into the forge's branch `into` or else the current one. */
  pr?: boolean;
}

const IDLE_POLL_MS = 500;
/** A pm may always have one more milestone; after this many that land nothing, it is not asked again. */
const MAX_FRUITLESS_MILESTONES = 2;
const PLANNING_PHASES = ['pm', 'scout', 'architect'];

/** Decides, cycle by cycle, whether to plan, to work tasks or to reflect. */
export class Loop {
  readonly #project: Project;
  readonly #options: LoopOptions;
  readonly #runner: LoopRunner;
  readonly #readContext: () => Promise<LoopContext>;
  /** What the pm has answered since work last landed. */
  #since = { landed: 0, milestones: 0, pmIsContent: false };
  #planningWasCancelled = false;
  cycles = 0;

  constructor(project: Project, options: LoopOptions, runner: LoopRunner, readContext: () => Promise<LoopContext>) {
    this.#project = project;
    this.#options = options;
    this.#runner = runner;
    this.#readContext = readContext;
  }

  /** Why no further milestone is planned although the pm may have one. */
  get stall(): string | false {
    if (this.#planningWasCancelled) return 'Planning was cancelled.';
    const isFruitless = this.#since.milestones >= MAX_FRUITLESS_MILESTONES && !this.#since.pmIsContent;
    return isFruitless && `${MAX_FRUITLESS_MILESTONES} milestones in a row landed nothing.`;
  }

  /** Tasks that are ready are a plan already, so it plans only where a cycle would. */
  async planOnly(): Promise<void> {
    const goal = new TaskQueue(this.#project.board, () => undefined).peek() ? undefined : this.#goalToPlan();
    if (!goal) return;
    this.cycles++;
    await this.#plan(await this.#readContext(), goal);
  }

  async run(): Promise<void> {
    const { cycles = Number.POSITIVE_INFINITY, watch, signal, onNotice } = this.#options;
    while (this.cycles < cycles && !signal?.aborted) {
      const worked = await this.#cycle();
      const { pause } = this.#runner;
      if (!watch && (pause || !worked)) return;
      if (pause) {
        onNotice?.(`Sleeping until ${new Date(pause.until).toLocaleString()}. ${pause.why}`);
        // In short naps, since timers stand still while a machine is suspended.
        while (Date.now() < pause.until) await sleep(IDLE_POLL_MS, undefined, { signal });
        this.#runner.pause = undefined;
      } else if (!worked) await sleep(IDLE_POLL_MS, undefined, { signal });
    }
  }

  /** False if there was nothing to do. */
  async #cycle(): Promise<boolean> {
    const { board } = this.#project;
    const { jobs = 1, signal } = this.#options;
    const { forge } = this.#runner;
    if (forge?.isDue) await this.#runner.sync(await this.#readContext());
    this.#takeBackResumed();
    const queue = new TaskQueue(board, () => forge?.pulls?.admitted());
    const goal = queue.peek() ? undefined : this.#goalToPlan();
    const owesReflection = this.#runner.isUnfinished(this.#project, 'reflection') && !this.#isHeld(['reflector']);
    if (!goal && !queue.peek() && !owesReflection) return false;

    this.cycles++;
    const context = await this.#readContext();
    if (goal && !(await this.#plan(context, goal))) return true;
    const landedBefore = this.#runner.landed.length;
    const results = await workTasks(context, this.#runner, queue, jobs, signal);
    const mayReflect = !signal?.aborted && !this.#runner.pause && !this.#isHeld(['reflector']);
    const isProposed = context.pr && results.some(({ status }) => status === 'verified');
    if ((this.#runner.landed.length > landedBefore || isProposed || owesReflection) && mayReflect) {
      await this.#runner.runPlanning(context, 'reflection', (work) =>
        reflectionSpec(context, work, accountOfRuns(this.#project, results)),
      );
    }
    return true;
  }

  /** A task whose run a person resumed is the loop's again if their process has died. */
  #takeBackResumed(): void {
    const { board, runs, database } = this.#project;
    if (board.claimedBy(RESUMED).length === 0) return;
    database.transaction(() => {
      for (const { id, run } of board.claimedBy(RESUMED)) {
        if (!run || runs.find(run).status !== 'running') board.update(id, { state: 'open' });
      }
    });
  }

  /** A broken phase is left alone until its fix task is finished. */
  #isHeld(phases: string[]): boolean {
    return this.#project.board
      .unfinishedFixes()
      .some(({ fix }) => fix && (fix.holdsBoard || phases.includes(fix.phase)));
  }

  #goalToPlan(): string | undefined {
    const landed = this.#runner.landed.length;
    if (landed > this.#since.landed) this.#since = { landed, milestones: 0, pmIsContent: false };
    if (this.#since.pmIsContent || this.stall || this.#isHeld(PLANNING_PHASES)) return undefined;
    // The pm would plan again what is not merged yet.
    if (this.#project.board.claimedBy(IN_REVIEW).length > 0) return undefined;
    return pinnedGoal(this.#project);
  }

  /** True if the board got tasks. */
  async #plan(context: LoopContext, goal: string): Promise<boolean> {
    const { status, steps } = await this.#runner.runPlanning(context, `planning/${digest(goal)}`, (work) =>
      planningSpec(context, work, goal, accountOfBoard(this.#project)),
    );
    if (status === 'completed') this.#since.pmIsContent = !steps.some(({ action }) => action === 'architect');
    if (status === 'completed') this.#since.milestones++;
    this.#planningWasCancelled = status === 'cancelled';
    return status === 'completed' && !this.#since.pmIsContent;
  }
}
