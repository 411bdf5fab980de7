// What the end of a run means for the board.

import { clip } from '../../base/text/clip.ts';
import type { Ending, Success } from '../../core/ending.ts';
import { isSuccess } from '../../core/ending.ts';
import { asksForAnswer } from '../../core/intent.ts';
import type { RunSpec } from '../config/run-spec.ts';
import type { Board } from './board.ts';
import { countFailedAttempt, type FailedRun, fileFix, finishFixesOf } from './fix-tasks.ts';
import { storePlanning } from './planning.ts';
import type { BoardStore } from './store.ts';
import { suggestTasks } from './suggestions.ts';
import { IN_REVIEW, isFinished, type Task } from './task.ts';

/** The task that a run worked, unless a person has closed it meanwhile. */
function taskOf(board: Board, { loop }: RunSpec): Task | undefined {
  const task = loop?.task ? board.get(loop.task) : undefined;
  return task && !isFinished(task) ? task : undefined;
}

/** Returns the id of the fix task. */
function recordFailure(board: Board, failedRun: FailedRun): string | null {
  const task = taskOf(board, failedRun.spec);
  if (task?.fix) return countFailedAttempt(board, task, failedRun).id;
  if (failedRun.spec.loop?.task && !task) return null;
  const fix = fileFix(board, failedRun);
  if (task) {
    board.makeWait(task.id, fix.id);
    board.update(task.id, { state: 'open', run: null });
    board.comment(task.id, `Run ${failedRun.spec.id} failed. This task waits for ${fix.id}.`, 'hive');
  }
  return fix.id;
}

function recordSuccess(board: Board, spec: RunSpec, { facts, status }: Success): void {
  const task = taskOf(board, spec);
  if (!task) return;
  if (spec.pull && status === 'verified') {
    board.handOver(task.id, IN_REVIEW);
    return;
  }
  const origin = task.fix?.origin ? [board.get(task.fix.origin)] : [];
  const how = facts.landed ? `landed ${facts.work.commit.slice(0, 8)} on ${spec.loop?.into}` : 'ended without a change';
  for (const { id } of [task, ...origin.filter((other) => !isFinished(other))]) {
    board.update(id, { state: 'done', run: null });
    board.comment(id, `Run ${spec.id} ${how}.`, 'hive');
  }
}

/** A task keeps its waiting run, so that the loop goes on from where it stopped. */
function recordHalt(board: Board, spec: RunSpec, ending: Exclude<Ending, Success | { status: 'failed' }>): void {
  const task = taskOf(board, spec);
  if (!task) return;
  if (ending.status === 'unverified') {
    board.update(task.id, { state: 'blocked', run: null });
    board.comment(task.id, `Run ${spec.id} did not land. ${ending.reason} Set "checks" in hive.yaml.`, 'hive');
    return;
  }
  const passesByItself =
    ['rate_limit', 'no_worker'].includes(ending.failure.kind) || ending.gates[0]?.retryAfterMs !== undefined;
  board.update(task.id, { state: passesByItself ? 'open' : 'blocked' });
  if (!passesByItself) board.comment(task.id, `Run ${spec.id} waits: ${clip(ending.failure.message, 8000)}`, 'hive');
}

/** Updates the board and the loop's planning for a run that has ended. Returns the id of the fix task, if one is filed. */
export function recordEnding(store: BoardStore, run: Omit<FailedRun, 'ending'> & { ending: Ending }): string | null {
  const { board } = store;
  const { spec, ending } = run;
  storePlanning(store, spec, ending.facts);
  // Nobody wants a failed question or check to be worked later by the loop.
  const filesFix = spec.loop || !(spec.check || asksForAnswer(spec.intent));
  if (ending.status === 'failed' && !filesFix) return null;
  if (ending.status === 'failed') return recordFailure(board, { ...run, ending });
  if (!isSuccess(ending)) recordHalt(board, spec, ending);
  else if (spec.loop) recordSuccess(board, spec, ending);
  else finishFixesOf(board, spec, ending.status);
  if (spec.loop && isSuccess(ending)) suggestTasks(board, spec.id, ending.facts.reviews ?? [], run.hide);
  return null;
}

export function recordCancellation(board: Board, spec: RunSpec, byPerson: boolean): void {
  const task = taskOf(board, spec);
  if (!task) return;
  board.update(task.id, byPerson ? { state: 'blocked', run: null } : { state: 'open' });
  if (byPerson) board.comment(task.id, `Run ${spec.id} was cancelled.`, 'hive');
}
