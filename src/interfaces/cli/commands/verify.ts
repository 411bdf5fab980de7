import { summariseBehaviour } from '../../../base/text/behaviour-summary.ts';
import { describeCheck } from '../../../core/evidence.ts';
import { openProject } from '../../../operations/project.ts';
import { verifyCommit } from '../../../operations/runs/verify.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, indent, lines, paint, present } from '../terminal.ts';
import { tellActivity } from '../views/progress.ts';
import { renderRefusal } from '../views/setback.ts';

export async function verify(commit: string, options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const result = await verifyCommit(project, commit, { signal: stopSignal(), onEvent: tellActivity });
  if (!result.verified) {
    present(options, result, (refusal) => renderRefusal('not verified', refusal));
    return 1;
  }
  present(options, result, ({ checks, behaviour = [], notChecked }) =>
    lines(
      `${paint('green', 'verified')}: the tree matches its receipt, and the checks pass again`,
      indent(
        lines(
          ...checks.map(describeCheck),
          ...behaviour.map((each) => `probe "${each.name}": ${summariseBehaviour(each)}`),
          ...notChecked,
        ),
      ),
    ),
  );
  return 0;
}
