import { openProject } from '../../../operations/project.ts';
import { resumeRun } from '../../../orchestration/runs/resume.ts';
import { exitCodeOf, stopSignal } from '../exit.ts';
import { type GlobalOptions, present } from '../terminal.ts';
import { showProgress } from '../views/progress.ts';
import { renderResult } from '../views/result.ts';

export async function resume(run: string | undefined, options: GlobalOptions & { note?: string }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const before = project.runs.find(run);
  const { onEvent, close } = await showProgress();
  const result = await resumeRun(project, run, { note: options.note, onEvent, signal: stopSignal() }).finally(close);
  const { pull, loop } = project.runs.spec(result.id);
  if (pull && !loop && result.status !== before.status)
    return (await import('./forge.ts')).presentWithPull(
      await (await import('../../../operations/forge.ts')).propose(project, result),
      options,
    );
  present(options, result, renderResult);
  return exitCodeOf(result.status);
}
