import { openProject } from '../../../operations/project.ts';
import type { ApplyOptions } from '../../../operations/runs/apply.ts';
import { applyRun } from '../../../operations/runs/apply.ts';
import { stopSignal } from '../exit.ts';
import type { GlobalOptions } from '../terminal.ts';
import { present } from '../terminal.ts';
import { tellActivity } from '../views/progress.ts';
import { renderApplied } from '../views/setback.ts';

export async function apply(
  name: string,
  options: GlobalOptions & Pick<ApplyOptions, 'approve' | 'discard' | 'rebase'> & { commit?: boolean },
): Promise<number> {
  const { approve, discard, rebase, commit = true } = options;
  const project = await openProject(options.C ?? '.');
  const result = await applyRun(project, name, {
    approve,
    discard,
    rebase,
    noCommit: !commit,
    signal: stopSignal(),
    onEvent: tellActivity,
  });
  present(options, result, (shown) => renderApplied(shown, name));
  return result.applied ? 0 : 1;
}
