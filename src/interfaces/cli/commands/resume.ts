import { openProject } from '../../../operations/project.ts';
import type { ResumeOptions } from '../../../operations/runs/resume.ts';
import { resumeRun } from '../../../operations/runs/resume.ts';
import { runAndAskNext } from '../show-run.ts';
import type { GlobalOptions } from '../terminal.ts';

export async function resume(
  run: string | undefined,
  options: GlobalOptions & Pick<ResumeOptions, 'note' | 'wait'>,
): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const { note, wait } = options;
  return runAndAskNext(project, options, (controls) => resumeRun(project, run, { note, wait, ...controls }));
}
