import { isDeepStrictEqual } from 'node:util';
import { sweep } from '../../base/process/sweep.ts';
import type { Gate } from '../../core/ending.ts';
import { UsageError } from '../../core/errors.ts';
import { laneOf, type Notice } from '../../core/events.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
import { requireNothingAwaited } from '../../services/board/claims.ts';
import { RESUMED } from '../../services/board/task.ts';
import { loadSettings } from '../../services/config/load.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { withDriver } from '../engines/driver.ts';
import type { Controls, RunOptions } from '../engines/run-context.ts';
import type { Project } from '../project/project.ts';
import { execute } from './execute.ts';
import { countNotesAtApprovals, openGates, questionAt } from './gates.ts';

export interface Resumption extends Controls {
  /** Given to every later prompt. The executor reads it before the run can succeed. */
  note?: string;
  /** Answers to questions, by the keys of their gates. Each reaches only its lane, and other questions go on waiting. */
  answers?: { gate: string; text: string }[];
}

/** The stored specification with today's spending caps and engine, since a user changes those to let a run go on. */
export async function specNow({ root, runs }: Project, id: string): Promise<RunSpec> {
  const spec = runs.spec(id);
  const { limits, engine } = await loadSettings(root);
  const { runCost, runTokens, runTime, dayCost, dayTokens } = limits;
  Object.assign(spec.config.limits, { runCost, runTokens, runTime, dayCost, dayTokens });
  if (!spec.check) spec.config.engine = engine;
  return spec;
}

export function engineNotices({ runs }: Project, { id, config }: RunSpec): string[] {
  const hasLeftTemporal = runs.spec(id).config.engine?.type === 'temporal' && config.engine?.type !== 'temporal';
  return hasLeftTemporal
    ? ['This run began on Temporal. A step that a worker still has is neither ended nor collected.']
    : [];
}

async function ignoredSettings({ root }: Project, { id, config }: RunSpec): Promise<Notice[]> {
  const now = await loadSettings(root);
  const keys = [
    'checks',
    'services',
    'app',
    'setup',
    'setupInputs',
    'copy',
    'knownFailures',
    'testFiles',
    'testChanges',
    'sandbox',
  ] as const;
  const changed = keys.filter((key) => !isDeepStrictEqual(config[key], now[key]));
  if (changed.length === 0) return [];
  const inTerminal = `To use them, end the run and go on with: hive continue ${id} "go on"`;
  const text = `This run keeps the settings that it started with, and ignores changes to: ${changed.join(', ')}.`;
  return [{ text, inTerminal }];
}

/** Records the answers, and returns the gates that the run may pass. */
function answerQuestions(project: Project, id: string, answers: Resumption['answers'] = []): Gate[] {
  const gates = openGates(project, id).filter(({ needs }) => needs === 'resume');
  for (const { gate: key, text } of answers) {
    const gate = gates.find((open) => open.key === key);
    const question = gate && questionAt(project, id, gate);
    if (!question) throw new UsageError(`Run ${id} no longer waits for the answer to that question.`);
    project.history.record(id, {
      type: 'note',
      text: `Asked "${question}", the user says: ${text}`,
      lane: laneOf(key),
    });
  }
  const isAnswered = ({ key }: Gate): boolean => answers.length === 0 || answers.some(({ gate }) => gate === key);
  return gates.filter((gate) => isAnswered(gate) || !questionAt(project, id, gate));
}

/** The board follows a run that is resumed outside the loop, so that the loop does not take the task too. */
function claimTaskOf({ board }: Project, { id, task }: RunResult): void {
  if (!task) return;
  const { state, run } = board.get(task);
  if (run !== id)
    throw new UsageError(`Run ${id} cannot go on, since ${task} was closed.`, {
      inTerminal: `End it with: hive cancel ${id}`,
    });
  if (state === 'active') return;
  requireNothingAwaited(board, board.get(task));
  board.reassign(task, RESUMED);
}

async function takeOver(project: Project, id: string, from: RunStatus[], { note, answers }: Resumption): Promise<void> {
  const { runs, history, database } = project;
  const { deadOwner } = database.transaction(() => {
    const result = runs.find(id);
    const claimed = runs.claim(id, from);
    claimTaskOf(project, result);
    const gates = answerQuestions(project, id, answers);
    for (const { key } of gates) history.record(id, { type: 'answer', key, decision: 'continue' });
    const question = gates.map((gate) => questionAt(project, id, gate)).find(Boolean);
    if (note)
      history.record(id, { type: 'note', text: question ? `Asked "${question}", the user says: ${note}` : note });
    countNotesAtApprovals(project, id);
    return claimed;
  });
  if (deadOwner) await sweep({ owner: deadOwner });
}

/** Continues a run whose status is one of `from`. */
export async function resumeFrom(
  project: Project,
  id: string,
  from: RunStatus[],
  options: Resumption & RunOptions,
): Promise<RunResult> {
  const spec = await specNow(project, id);
  // `hive check` takes its settings from the base.
  const ignored = spec.check ? [] : await ignoredSettings(project, spec);
  return withDriver(project, spec.config, async (driver) => {
    await takeOver(project, id, from, options);
    return execute(driver, project, spec, options, [...engineNotices(project, spec), ...ignored]);
  });
}
