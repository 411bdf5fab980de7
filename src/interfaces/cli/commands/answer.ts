import { openProject } from '../../../operations/project.ts';
import { answerRun } from '../../../operations/runs/resume.ts';
import { readTextFile } from '../input.ts';
import { runAndAskNext } from '../show-run.ts';
import type { GlobalOptions } from '../terminal.ts';
import { lines, present } from '../terminal.ts';
import { renderNext } from '../views/result.ts';

interface Options extends GlobalOptions {
  note?: string;
  /** A file. */
  plan?: string;
  resume?: boolean;
}

export async function answer(decision: 'approve' | 'reject', run: string, options: Options): Promise<number> {
  const { note, resume, C = '.' } = options;
  const project = await openProject(C);
  const plan = options.plan === undefined ? undefined : await readTextFile(options.plan, options);
  if (resume)
    return runAndAskNext(project, options, (controls) =>
      answerRun(project, run, decision, { note, plan, resume, ...controls }),
    );
  const result = await answerRun(project, run, decision, { note, plan });
  present(options, result, (shown) => lines(decision === 'approve' ? 'Approved.' : 'Rejected.', renderNext(shown)));
  return 0;
}
