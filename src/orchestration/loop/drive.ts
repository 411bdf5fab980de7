import { LOOP_LEASE } from '../../base/store/leases.ts';
import { messageOf, StillRunningError, UsageError } from '../../core/errors.ts';
import { pinGoal } from '../../services/board/planning.ts';
import { loadConfig } from '../../services/config/load.ts';
import type { Config } from '../../services/config/schema.ts';
import { pickTeam } from '../../services/config/team.ts';
import { requireTrust } from '../../services/config/trust.ts';
import { withDriver } from '../engines/driver.ts';
import { MergeQueue } from '../merge-queue/queue.ts';
import type { Project } from '../project/project.ts';
import { CLAIMANT } from './cycle.ts';
import type { LoopForge } from './forge-link.ts';
import { INTEGRATION_BRANCH, Integration } from './integration.ts';
import type { LandingTarget } from './landing-target.ts';
import type { LoopOptions } from './loop.ts';
import { Loop } from './loop.ts';
import { LoopRunner } from './runner.ts';
import type { LoopContext } from './specs.ts';
import type { LoopSummary } from './summary.ts';
import { summariseLoop } from './summary.ts';

/** Sets a loop up, runs it as the repository's only one, and sums up what it did. */
export async function driveLoop(
  project: Project,
  options: LoopOptions,
  openForge: (config: Config) => Promise<LoopForge | undefined>,
): Promise<LoopSummary> {
  const { goal, signal, pr = false } = options;
  let into = options.into ?? INTEGRATION_BRANCH;
  const supplied = Object.keys(options.agents ?? {});
  const mergeQueue = new MergeQueue(project);
  const readContext = async (): Promise<LoopContext> => {
    const config = await loadConfig(project.root, supplied);
    await requireTrust(project.root, config, { agents: Object.keys(config.agents) });
    return { project, config, into, pr, mergeQueue, team: pickTeam(config, {}, supplied) };
  };
  let context = await readContext();
  const forge = await openForge(context.config);
  into = forge?.base ?? into;
  context.into = into;
  // A typo saved at night must not end the loop.
  const latestContext = async (): Promise<LoopContext> => {
    context = await readContext().catch((error: unknown) => {
      options.onNotice?.(`Going on with the earlier configuration. ${messageOf(error)}`);
      return context;
    });
    return context;
  };
  if (!project.leases.take(LOOP_LEASE))
    throw new UsageError('Another loop is running in this repository.', {
      inTerminal: 'Give it work with "hive board add", or stop it first.',
    });
  try {
    const since = Date.now();
    const target: LandingTarget = forge?.pulls ?? (await Integration.open(project, into));
    if (goal !== undefined) pinGoal(project, goal.trim());
    project.board.unclaimAll(CLAIMANT);
    const runner = new LoopRunner(target, options, forge);
    const loop = new Loop(project, options, runner, latestContext);
    // Keep the engine open for the whole loop, so that its runs share one connection.
    await withDriver(project, context.config, () => (options.planOnly ? loop.planOnly() : loop.run())).catch(
      (error: unknown) => {
        if (!signal?.aborted || error instanceof StillRunningError) throw error;
      },
    );
    project.board.unclaimAll(CLAIMANT);

    const obstacles = [runner.pause?.why, target.problem, loop.stall, forge?.problem, forge?.awaited].flatMap(
      (text) => text || [],
    );
    const stopped = signal?.aborted ?? false;
    const tally = { into, cycles: loop.cycles, landed: runner.landed, obstacles, since, stopped };
    return summariseLoop(project, { ...tally, forgeFailed: Boolean(forge?.problem) });
  } finally {
    project.leases.release(LOOP_LEASE);
  }
}
