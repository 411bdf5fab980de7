import type { RunResult } from './core/result.ts';
import type { Account } from './loop/account.ts';
import { type LoopOptions, runLoop as loopIn } from './loop/loop.ts';
import { openProject, type Project } from './project.ts';
import type { Controls } from './runs/context.ts';
import { type Resumption, resumeRun as resumeIn } from './runs/resume.ts';
import { choose, type RunRequest, startRun } from './runs/start.ts';

export type { Agent, AgentCall, AgentResult } from './agents/agent.ts';
export { appendDiagnostic, countDiagnostics, type Diagnostic } from './board/diagnostics.ts';
export { UsageError } from './core/errors.ts';
export type { RunEvent } from './core/events.ts';
export type { FailureKind } from './core/outcome.ts';
export { type OwnBoard, type OwnPhase, type PhasesOptions, type PhasesResult, runPhases } from './loop/own-phases.ts';
export type { Account, RunResult };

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
export function runLoop(options: Place & LoopOptions = {}): Promise<Account> {
  return inProject(options, (project) => loopIn(project, options));
}
