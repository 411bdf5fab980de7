import { openProject } from '../../project.ts';
import { resumeRun } from '../../runs/resume.ts';
import { exitCodeOf, stopSignal } from '../exit.ts';
import { type GlobalOptions, present } from '../terminal.ts';
import { showProgress } from '../views/progress.ts';
import { renderResult } from '../views/result.ts';

export async function resume(run: string | undefined, options: GlobalOptions & { note?: string }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const { onEvent, close } = await showProgress();
  const result = await resumeRun(project, run, { note: options.note, onEvent, signal: stopSignal() }).finally(close);
  present(options, result, renderResult);
  return exitCodeOf(result.status);
}
