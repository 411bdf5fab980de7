import { checkTaskText } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { Listener } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { answerApproval, type Seen } from '../../orchestration/runs/gates.ts';
import type { Resumption } from '../../orchestration/runs/resume.ts';
import { resumeFrom } from '../../orchestration/runs/resume.ts';
import { awaitedBy } from '../../services/board/claims.ts';
import { answerTask } from '../board.ts';
import { isLoopRunning } from '../reports/status.ts';
import type { FinishedRun, FinishOptions } from './finish.ts';
import { finishRun } from './finish.ts';

export interface ResumeOptions extends Resumption, FinishOptions {}

export interface AnswerOptions extends FinishOptions, Seen {
  /** For a rejection, what must change. With an approval, the agents get it as a note. */
  note?: string;
  /** With an approval: the text of a plan that replaces the planner's. */
  plan?: string;
  /** Lets the run go on at once. */
  resume?: boolean;
}

export function hasEnded({ status }: RunResult): boolean {
  return status !== 'running' && status !== 'interrupted' && status !== 'waiting';
}

/** Says so if the run's task waits for others. The loop then goes on with it, in its turn. */
function mustWaitItsTurn({ board }: Project, { id, task }: RunResult, onEvent?: Listener): boolean {
  const awaited = task ? awaitedBy(board, board.get(task)) : [];
  const text = `${task} waits for ${awaited.join(', ')}. The loop goes on with it after that.`;
  if (awaited.length > 0) onEvent?.({ type: 'notice', text, run: id, at: Date.now() });
  return awaited.length > 0;
}

/** Continues an interrupted or waiting run, by default the newest. One that has ended is only reported. */
export async function resumeRun(
  project: Project,
  run: string | undefined,
  options: ResumeOptions,
): Promise<FinishedRun> {
  const { note, onEvent } = options;
  if (note !== undefined) checkTaskText(note);
  for (const { text } of options.answers ?? []) checkTaskText(text);
  const result = project.runs.find(run);
  const { id } = result;
  const said = options.answers?.[0]?.text ?? note;
  if (said && result.task && result.waitsFor === 'resume' && mustWaitItsTurn(project, result, onEvent)) {
    answerTask(project, result.task, said);
    return project.runs.find(id);
  }
  if (!hasEnded(result))
    return finishRun(project, await resumeFrom(project, id, ['interrupted', 'waiting'], options), options);
  if (options.answers?.length) throw new UsageError(`Run ${id} has ended, so no agent gets the answer.`);
  const text = `Run ${id} has ended, so no agent gets the note. Ask for more with: hive continue ${id} "your note"`;
  if (note !== undefined) onEvent?.({ type: 'notice', text, run: id, at: Date.now() });
  return result;
}

/** Answers the approval that a run waits for. */
export async function answerRun(
  project: Project,
  run: string,
  decision: 'approve' | 'reject',
  { note, plan, resume, gate, commit, ...options }: AnswerOptions,
): Promise<FinishedRun> {
  if (decision === 'reject' && note === undefined)
    throw new UsageError('A rejection needs a note on what must change.');
  if (plan !== undefined) checkTaskText(plan);
  const own = plan === undefined ? undefined : (await import('../../base/text/parse-plan.ts')).parsePlan(plan);
  const answer = { decision, note, plan: own };
  const result = answerApproval(project, run, answer, { gate, commit });
  // A live loop takes an answered task up by itself.
  const isLoops = result.task !== null && isLoopRunning(project);
  return resume && !isLoops && !mustWaitItsTurn(project, result, options.onEvent)
    ? resumeRun(project, result.id, options)
    : result;
}
