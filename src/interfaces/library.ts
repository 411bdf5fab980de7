import type { Behaviour } from '../core/schemas/behaviour.ts';
import type { RunResult } from '../core/schemas/run.ts';
import { checkChange as check } from '../operations/check/check.ts';
import type { CheckOptions } from '../operations/check/options.ts';
import { type CompareOptions, compareCommand as compare } from '../operations/compare.ts';
import { type Diff, type DiffOptions, diffOfRun } from '../operations/history/diff.ts';
import { logsOfRun, type StepLogText } from '../operations/history/logs.ts';
import * as history from '../operations/history/runs.ts';
import { runLoop as loop } from '../operations/loop.ts';
import { openProject, type Project } from '../operations/project.ts';
import { type Applied, type ApplyOptions, applyRun as apply } from '../operations/runs/apply.ts';
import { cancelRun as cancel } from '../operations/runs/cancel.ts';
import type { FinishedRun } from '../operations/runs/finish.ts';
import { type FollowUpOptions, continueRun as followUp } from '../operations/runs/follow-up.ts';
import { type AnswerOptions, answerRun, type ResumeOptions, resumeRun as resume } from '../operations/runs/resume.ts';
import { runTask as run, type TaskOptions } from '../operations/runs/start.ts';
import * as steering from '../operations/runs/steer.ts';
import { type Verification, verifyCommit as verify } from '../operations/runs/verify.ts';
import type { Controls } from '../orchestration/engines/run-context.ts';
import type { LoopOptions } from '../orchestration/loop/loop.ts';
import type { LoopSummary } from '../orchestration/loop/summary.ts';

export { UsageError } from '../core/errors.ts';
export type { RunEvent } from '../core/events.ts';
export type { FailureKind } from '../core/outcome.ts';
export type { ShownRun } from '../operations/history/runs.ts';
export {
  type OwnBoard,
  type OwnPhase,
  type PhasesOptions,
  type PhasesResult,
  runPhases,
} from '../operations/own-phases.ts';
export type { Agent, AgentCall, AgentResult } from '../services/agents/agent.ts';
export { appendDiagnostic, countDiagnostics, type Diagnostic } from '../services/board/diagnostics.ts';
export type { Receipt } from '../services/receipts/schema.ts';
export type { Applied, Behaviour, Diff, FinishedRun, LoopSummary, RunResult, Verification };

interface Place {
  /** Any folder of the repository; the current one by default. */
  cwd?: string;
}

/** `run` is an id or the start of one. Where it is optional, it is the newest run by default. */
interface OfRun extends Place {
  run: string;
}

export interface RunTaskOptions extends Place, TaskOptions {}
export interface CheckChangeOptions extends Place, CheckOptions {}
export interface CompareCommandOptions extends Place, CompareOptions {}
export interface ContinueRunOptions extends Partial<OfRun>, FollowUpOptions {}
export interface ResumeRunOptions extends Partial<OfRun>, ResumeOptions {}
export interface ApproveRunOptions extends OfRun, AnswerOptions {}
export interface RejectRunOptions extends OfRun, Omit<AnswerOptions, 'plan'> {
  note: string;
}
export interface ApplyRunOptions extends OfRun, ApplyOptions {}
export interface ListRunsOptions extends Place, history.ListOptions {}
export interface RunLoopOptions extends Place, LoopOptions {}

async function inProject<Result>(
  { cwd = '.' }: Place,
  work: (project: Project) => Result | Promise<Result>,
  { startIfEmpty = false } = {},
): Promise<Result> {
  const project = await openProject(cwd, { startIfEmpty });
  try {
    return await work(project);
  } finally {
    project.database.close();
  }
}

/** Like `hive run`. A failure is a result; it rejects only for bad usage or a broken store. */
export function runTask(options: RunTaskOptions): Promise<FinishedRun> {
  return inProject(options, (project) => run(project, options), { startIfEmpty: true });
}

/** Like `hive check`. */
export function checkChange(options: CheckChangeOptions = {}): Promise<RunResult> {
  return inProject(options, (project) => check(project, options));
}

/** Like `hive compare`. */
export function compareCommand(options: CompareCommandOptions): Promise<Behaviour> {
  return inProject(options, (project) => compare(project, options));
}

/** Like `hive continue`. */
export function continueRun(options: ContinueRunOptions): Promise<FinishedRun> {
  return inProject(options, (project) => followUp(project, options.run, options));
}

/** Like `hive resume`. */
export function resumeRun(options: ResumeRunOptions): Promise<FinishedRun> {
  return inProject(options, (project) => resume(project, options.run, options));
}

/** Like `hive approve`. */
export function approveRun(options: ApproveRunOptions): Promise<FinishedRun> {
  return inProject(options, (project) => answerRun(project, options.run, 'approve', options));
}

/** Like `hive reject`. */
export function rejectRun(options: RejectRunOptions): Promise<FinishedRun> {
  return inProject(options, (project) => answerRun(project, options.run, 'reject', options));
}

/** Like `hive tell`. */
export function tellRun(options: OfRun & { text: string; now?: boolean }): Promise<RunResult> {
  return inProject(options, (project) => steering.tellRun(project, options.run, options.text, options.now));
}

/** Like `hive pause`. */
export function pauseRun(options: OfRun): Promise<RunResult> {
  return inProject(options, (project) => steering.pauseRun(project, options.run));
}

/** Like `hive cancel`. A run that has ended stays as it is. */
export function cancelRun(options: OfRun & Pick<Controls, 'onEvent'>): Promise<RunResult> {
  return inProject(options, (project) => cancel(project, options.run, options.onEvent));
}

/** Like `hive apply`. `run` may also name a branch, such as the loop's. */
export function applyRun(options: ApplyRunOptions): Promise<Applied> {
  return inProject(options, (project) => apply(project, options.run, options));
}

/** Like `hive verify`. */
export function verifyCommit(
  options: Place & Pick<Controls, 'signal' | 'onEvent'> & { commit: string },
): Promise<Verification> {
  return inProject(options, (project) => verify(project, options.commit, options));
}

/** Like `hive runs`. */
export function listRuns({ cwd, ...filter }: ListRunsOptions = {}): Promise<RunResult[]> {
  return inProject({ cwd }, (project) => history.listRuns(project, filter));
}

/** Like `hive show`. */
export function showRun(options: Partial<OfRun> = {}): Promise<history.ShownRun> {
  return inProject(options, (project) => history.showRun(project, options.run));
}

/** Like `hive diff`. */
export function getDiff(options: Partial<OfRun> & DiffOptions = {}): Promise<Diff> {
  return inProject(options, (project) => diffOfRun(project, options.run, options));
}

/** Like `hive logs`. */
export function getLogs(options: Partial<OfRun> & { phase?: string } = {}): Promise<StepLogText[]> {
  return inProject(options, (project) => logsOfRun(project, options.run, options.phase));
}

/** Like `hive loop`. */
export function runLoop(options: RunLoopOptions = {}): Promise<LoopSummary> {
  return inProject(options, (project) => loop(project, options), { startIfEmpty: true });
}
