import { loadSettings } from '../config/load.ts';
import type { RunResult, RunStatus } from '../core/result.ts';
import { sweep } from '../process/sweep.ts';
import type { Project } from '../project.ts';
import { checkTaskText } from '../text/task.ts';
import type { Controls } from './context.ts';
import { execute } from './execute.ts';
import { openGates } from './gates.ts';

export interface Resumption extends Controls {
  /** Given to every later prompt. */
  note?: string;
}

/** Continues a run whose status is one of `from`. */
export async function continueRun(
  project: Project,
  id: string,
  from: RunStatus[],
  options: Resumption,
): Promise<RunResult> {
  const { runs, history, database } = project;
  const spec = runs.spec(id);
  // A run keeps its configuration, apart from the caps: raising one is how a spent budget goes on.
  const { runCost, runTokens, runTime, dayCost, dayTokens } = (await loadSettings(project.root)).limits;
  Object.assign(spec.config.limits, { runCost, runTokens, runTime, dayCost, dayTokens });

  const { deadOwner } = database.transaction(() => {
    const { failure } = runs.find(id);
    const gates = openGates(project, id).filter(({ needs }) => needs === 'resume');
    const claimed = runs.claim(id, from);
    for (const { key } of gates) history.record(id, { type: 'answer', key, decision: 'continue' });
    const question =
      failure?.kind === 'blocked' && gates.length > 0 ? `Asked "${failure.message}", the user says: ` : '';
    if (options.note) history.record(id, { type: 'note', text: `${question}${options.note}` });
    return claimed;
  });
  if (deadOwner) await sweep({ owner: deadOwner });
  return execute(project, spec, options);
}

/** A finished run is only reported. */
export async function resumeRun(project: Project, run: string | undefined, options: Resumption): Promise<RunResult> {
  if (options.note !== undefined) checkTaskText(options.note);
  const result = project.runs.find(run);
  const isUnfinished = ['running', 'interrupted', 'waiting'].includes(result.status);
  return isUnfinished ? continueRun(project, result.id, ['interrupted', 'waiting'], options) : result;
}
