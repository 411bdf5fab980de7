import { clip } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { describeFindings } from '../../base/text/findings.ts';
import type { Ending, Success } from '../../core/ending.ts';
import { fixTitle, isSharedCause, needsPerson } from '../../core/fixes.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { RunSpec } from '../config/run-spec.ts';
import type { Board } from './board.ts';
import type { Fix, Task } from './task.ts';
import { isFinished } from './task.ts';

export interface FailedRun {
  spec: RunSpec;
  ending: Extract<Ending, { status: 'failed' }>;
  branch: string | null;
  hide(text: string): string;
}

function evidenceOf({ spec, ending: { failure, findings }, branch, hide }: FailedRun): string {
  const paragraphs = [
    `The ${failure.phase} phase of run ${spec.id} ("${spec.title}") failed with ${failure.kind}:`,
    clip(failure.message, 8000),
    describeFindings(findings),
    branch && `The work so far is on the branch ${branch}.`,
  ];
  return hide(paragraphs.filter(Boolean).join('\n\n'));
}

function fingerprintOf(phase: string, kind: string, work: string | true): string {
  return digest([phase, kind, work === true || work.trim()]);
}

/** A follow-up has done the failed run's work. It has not landed, so a board task behind the fix waits for a person. */
function finishFollowedUp(board: Board, task: Task, { id: run }: RunSpec): void {
  if (isFinished(task) || task.state === 'active') return;
  board.update(task.id, { state: 'done', run: null });
  board.comment(task.id, `Run ${run} followed up the failed run, and succeeded.`, 'hive');
  const origin = task.fix?.origin ? board.get(task.fix.origin) : undefined;
  if (origin?.state !== 'open') return;
  board.update(origin.id, { state: 'blocked' });
  board.comment(origin.id, `Run ${run} did this task. Apply it with "hive apply ${run}", then close the task.`, 'hive');
}

/** A later `hive run` of the same task has passed the phase that failed, so nothing is left to mend. */
export function finishFixesOf(board: Board, spec: RunSpec, status: Success['status']): void {
  const passed = phasesOf(spec.workflow).map(({ name }) => name);
  if (status !== 'answered') for (const id of spec.thread?.fixTasks ?? []) finishFollowedUp(board, board.get(id), spec);
  for (const { id, fix, state } of board.unfinishedFixes()) {
    const isSameWork = fix && board.unfinishedFix(fingerprintOf(fix.phase, fix.kind, spec.task))?.id === id;
    if (!isSameWork || state === 'active' || !passed.includes(fix.phase)) continue;
    board.update(id, { state: 'done', run: null });
    board.comment(id, `Run ${spec.id} did the same task, and passed that phase.`, 'hive');
  }
}

/** Files a failure, or adds it to the unfinished task for the same failure of the same work. */
export function fileFix(board: Board, failedRun: FailedRun): Task {
  const { spec, ending, hide } = failedRun;
  const { phase, kind } = ending.failure;
  const origin = spec.loop?.task;
  const isShared = origin !== undefined && isSharedCause(ending.failure, ending.baseIsRed);
  const fingerprint = fingerprintOf(phase, kind, isShared || (origin ?? spec.task));
  const known = board.unfinishedFix(fingerprint);
  if (known) {
    board.comment(known.id, evidenceOf(failedRun), 'hive');
    board.update(known.id, { occurrences: known.occurrences + 1 });
    return known;
  }
  const { milestone, report } = ending.facts;
  const fix: Fix = {
    phase,
    kind,
    run: spec.id,
    work: spec.title,
    origin,
    input: { milestone, report },
    holdsBoard: isShared || undefined,
  };
  const body = `${evidenceOf(failedRun)}\n\nIts task:\n\n${hide(clip(spec.task, 10_000))}`;
  const task = board.add({ title: fixTitle(phase), body, priority: 'high' }, { fix, fingerprint });
  if (needsPerson(kind)) board.update(task.id, { state: 'blocked' });
  return task;
}

/** A fix task that fails gets no fix task of its own. */
export function countFailedAttempt(board: Board, task: Task, failedRun: FailedRun): Task {
  const { phase, kind } = failedRun.ending.failure;
  const attempts = task.attempts + 1;
  const isSpent = attempts >= failedRun.spec.config.limits.attempts || needsPerson(kind);
  const occurrences = task.occurrences + Number(phase === task.fix?.phase && kind === task.fix.kind);
  board.comment(task.id, evidenceOf(failedRun), 'hive');
  board.update(task.id, { attempts, occurrences, state: isSpent ? 'blocked' : 'open', run: null });
  return task;
}
