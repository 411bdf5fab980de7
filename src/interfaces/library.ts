import type { RunResult } from '../core/schemas/run.ts';
import { runLoop as loopIn } from '../operations/loop.ts';
import { openProject, type Project } from '../operations/project.ts';
import type { Controls } from '../orchestration/engines/run-context.ts';
import type { LoopOptions } from '../orchestration/loop/loop.ts';
import type { LoopSummary } from '../orchestration/loop/summary.ts';
import { type Resumption, resumeRun as resumeIn } from '../orchestration/runs/resume.ts';
import { choose, type RunRequest, startRun } from '../orchestration/runs/start.ts';

export { UsageError } from '../core/errors.ts';
export type { RunEvent } from '../core/events.ts';
export type { FailureKind } from '../core/outcome.ts';
export {
  type OwnBoard,
  type OwnPhase,
  type PhasesOptions,
  type PhasesResult,
  runPhases,
} from '../operations/own-phases.ts';
export type { Agent, AgentCall, AgentResult } from '../services/agents/agent.ts';
export { appendDiagnostic, countDiagnostics, type Diagnostic } from '../services/board/diagnostics.ts';
export type { LoopSummary, LoopSummary as Account, RunResult };

interface Place {
  /** Any folder of the repository; the current one by default. */
  cwd?: string;
}

async function inProject<Result>({ cwd = '.' }: Place, work: (project: Project) => Promise<Result>): Promise<Result> {
  const project = await openProject(cwd, { startIfEmpty: true });
  return work(project).finally(() => project.database.close());
}

/** Like `hive run`. A failure is a result; it rejects only for bad usage or a broken store. */
export function runTask(options: Place & RunRequest & Controls): Promise<RunResult> {
  return inProject(options, async (project) => {
    const choice = await choose(project.root, options, Object.keys(options.agents ?? {}));
    return startRun(project, choice, options);
  });
}

/** Like `hive resume`. */
export function resumeRun(options: Place & Resumption & { run?: string }): Promise<RunResult> {
  return inProject(options, (project) => resumeIn(project, options.run, options));
}

/** Like `hive loop`. */
export function runLoop(options: Place & LoopOptions = {}): Promise<LoopSummary> {
  return inProject(options, (project) => loopIn(project, options));
}
