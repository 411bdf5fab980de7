import { openProject } from '../../../operations/project.ts';
import { answerApproval } from '../../../orchestration/runs/gates.ts';
import { type GlobalOptions, lines, present } from '../terminal.ts';
import { renderNext } from '../views/result.ts';

export async function answer(
  decision: 'approve' | 'reject',
  run: string,
  options: GlobalOptions & { note?: string },
): Promise<number> {
  const result = answerApproval(await openProject(options.C ?? '.'), run, { decision, note: options.note });
  present(options, result, (shown) => lines(decision === 'approve' ? 'Approved.' : 'Rejected.', renderNext(shown)));
  return 0;
}
