import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { suggest } from '../../base/text/nearest.ts';
import { UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { logFileOf } from '../../steps/log.ts';
import type { Piece } from './log-piece.ts';
import { readPiece } from './log-piece.ts';

export interface StepLogText {
  key: string;
  phase: string;
  agent: string | null;
  text: string;
}

/** The prompts and output of a run's steps, and of the checks on its base. */
export function logsOfRun({ runs, history, logsFolder }: Project, run?: string, only?: string): StepLogText[] {
  const { id } = runs.find(run);
  const phases = ['base', ...new Set(phasesOf(runs.spec(id).workflow).map(({ name }) => name))];
  if (only && !phases.includes(only))
    throw new UsageError(`Run ${id} has no phase "${only}". ${suggest(only, phases)}`);
  const steps = [{ key: 'base', phase: 'base', agent: null }, ...history.find(id, 'step.started')];
  return [...new Map(steps.map((step) => [step.key, step])).values()].flatMap(({ key, phase, agent }) => {
    const file = logFileOf(logsFolder, id, key);
    return phase === (only ?? phase) && existsSync(file) ? { key, phase, agent, text: readFileSync(file, 'utf8') } : [];
  });
}

/** Every call to an agent and every passed check writes a log, so only `hive clean` leaves such a run without any. */
function wereLogsCleaned({ logsFolder }: Project, { id, status, spend }: RunResult): boolean {
  return status !== 'running' && (spend.calls > 0 || status === 'checked') && !existsSync(join(logsFolder, id));
}

export async function pieceOfLog(
  project: Project,
  run: string,
  { step, from, limit }: { step: string; from: number; limit: number },
): Promise<Piece & { cleaned: boolean }> {
  const { runs, history, logsFolder } = project;
  const result = runs.find(run);
  const { id } = result;
  const isKnown = step === 'base' || history.find(id, 'step.started', step).length > 0;
  if (!isKnown) throw new UsageError(`Run ${id} has no step "${step}".`);
  const piece = await readPiece(logFileOf(logsFolder, id, step), from, limit);
  return { ...piece, cleaned: wereLogsCleaned(project, result) };
}
