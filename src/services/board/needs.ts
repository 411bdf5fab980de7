import { clip } from '../../base/text/clip.ts';
import { needsPerson } from '../../core/fixes.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Need } from '../../core/schemas/task.ts';
import type { Board } from './board.ts';
import type { BoardStore } from './store.ts';
import type { Task } from './task.ts';

function needOfRun({ id, failure, waitsFor }: RunResult): Need | undefined {
  if (!failure) return undefined;
  if (waitsFor === 'approval') return { kind: 'approval', text: `${failure.message} The work is in run ${id}.` };
  return { kind: failure.kind === 'blocked' ? 'answer' : 'attention', text: failure.message };
}

/** The start of what Hive last said on a task, or of its body. */
export function latestNewsOf(board: Board, { id, body }: Task): string {
  const latest = board.comments(id).findLast(({ author }) => author === 'hive')?.body ?? body;
  return clip(latest.split('\n\n').slice(0, 2).join(' '), 600);
}

function needOf({ board, runs }: BoardStore, task: Task): Need {
  const { id, run, fix, attempts } = task;
  const result = run ? runs.find(run) : undefined;
  const ofRun = result?.status === 'waiting' && needOfRun(result);
  if (ofRun) return ofRun;
  const text = latestNewsOf(board, task);
  const [last] = runs.list({ task: id, limit: 1 });
  const kind = last ? last.failure?.kind : fix?.kind;
  if (fix && kind && needsPerson(kind)) return { kind: 'key', text: `An agent lacks a key or a permission. ${text}` };
  if (last?.status !== 'failed' || attempts === 0)
    return { kind: 'attention', text: text || 'It was filed as blocked.' };
  return {
    kind: 'gave_up',
    text: `Hive gave up after ${attempts} ${attempts === 1 ? 'attempt' : 'attempts'}. ${text}`,
  };
}

/** Adds to a blocked task what it needs from a person. */
export function withNeed(store: BoardStore, task: Task): Task {
  return task.state === 'blocked' ? { ...task, needs: needOf(store, task) } : task;
}
