import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RESPONSE } from '../core/attempt.ts';
import type { StepOutcome } from '../core/engine.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { fixTitle, needsPerson } from '../core/fixes.ts';
import { failed, passed } from '../core/outcome.ts';
import type { Failure } from '../core/schemas/run.ts';
import type { Priority } from '../core/schemas/task.ts';
import { appendDiagnostic, countDiagnostics, linesOf } from '../services/board/diagnostics.ts';
import { diagnosisIn, diagnosisOf } from '../steps/diagnosis.ts';

export interface OwnPhase {
  name: string;
  /** It fails by throwing, by returning an `Error`, or by appending to `diagnostics`, a file of this phase alone. */
  run(context: { diagnostics: string }): unknown;
}

export interface OwnBoard {
  createTask(task: {
    title: string;
    body: string;
    priority: Priority;
    state: 'open' | 'blocked';
  }): Promise<{ id: string }> | { id: string };
  commentTask(id: string, text: string): unknown;
  /** The unfinished task with this title. Without it, every failure creates a task. */
  findTask?(title: string): Promise<{ id: string } | undefined> | { id: string } | undefined;
}

export interface PhasesOptions {
  phases: OwnPhase[];
  board: OwnBoard;
  /** The failure log. A phase that appends to it has failed too, so give each pipeline that runs at once its own. */
  diagnosticsFile: string;
}

export type PhasesResult =
  | { status: 'completed' }
  | { status: 'failed'; failure: Failure; fixTask: string | null; boardError?: string }
  | { status: 'waiting'; failure: Failure };

const WAITS = ['wait', 'nextOrWait'];

async function performOwn({ name, run }: OwnPhase, log: string, id: string): Promise<StepOutcome> {
  const folder = mkdtempSync(join(tmpdir(), 'hive-phase-'));
  const diagnostics = join(folder, 'diagnostics.jsonl');
  const logged = countDiagnostics(log);
  const crash = await (async () => run({ diagnostics }))().then(
    (returned) => (returned instanceof Error ? failed('crash', returned.message) : undefined),
    (error: unknown) => failed('crash', messageOf(error)),
  );
  const setback = diagnosisIn(diagnostics);
  rmSync(folder, { recursive: true, force: true });
  const direct = diagnosisOf(linesOf(log).slice(logged));
  const own = setback ?? (direct ? undefined : crash);
  if (own) appendDiagnostic(log, { phase: name, kind: own.kind, error: own.message, run_id: id });
  return own ?? direct ?? passed({});
}

async function fileOn(board: OwnBoard, { phase, kind, message }: Failure): Promise<string> {
  const title = fixTitle(phase);
  const body = `The ${phase} phase failed with ${kind}:\n\n${message}`;
  const known = await board.findTask?.(title);
  if (known) await board.commentTask(known.id, body);
  return (
    known ?? (await board.createTask({ title, body, priority: 'high', state: needsPerson(kind) ? 'blocked' : 'open' }))
  ).id;
}

/** Runs a program's own phases in order, with Hive's failure detection. Nothing is retried or journalled. */
export async function runPhases({ phases, board, diagnosticsFile }: PhasesOptions): Promise<PhasesResult> {
  if (phases.length === 0) throw new UsageError('runPhases needs at least one phase.');
  const id = randomUUID();
  for (const phase of phases) {
    const outcome = await performOwn(phase, diagnosticsFile, id);
    if (outcome.outcome === 'passed') continue;
    const failure = { phase: phase.name, kind: outcome.kind, message: outcome.message };
    if (outcome.outcome === 'failed' && WAITS.includes(RESPONSE[outcome.kind])) return { status: 'waiting', failure };
    return fileOn(board, failure).then(
      (fixTask) => ({ status: 'failed', failure, fixTask }),
      (error: unknown) => ({ status: 'failed', failure, fixTask: null, boardError: messageOf(error) }),
    );
  }
  return { status: 'completed' };
}
