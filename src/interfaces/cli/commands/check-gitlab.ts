import { writeFileSync } from 'node:fs';
import { UsageError } from '../../../core/errors.ts';
import { checkChange } from '../../../operations/check/check.ts';
import type { CheckOptions } from '../../../operations/check/options.ts';
import { checkOfPipeline } from '../../../operations/ci/gitlab.ts';
import { openProject } from '../../../operations/project.ts';
import { exitCodeOf } from '../exit.ts';
import { showRunning } from '../show-run.ts';
import { type GlobalOptions, lines, present, tell } from '../terminal.ts';
import { junitOf } from '../views/junit.ts';
import { renderOutcome } from '../views/result.ts';

const REPORT_FILE = 'hive-report.xml';

export async function checkOnGitlab(
  options: GlobalOptions & CheckOptions & { selfApproval?: boolean },
): Promise<number> {
  if (options.ref) throw new UsageError('--gitlab checks the merge request of its pipeline, and takes no commit.');
  const project = await openProject(options.C ?? '.');
  const { approver, objection, ...compared } = await checkOfPipeline(project.root, options.selfApproval);
  const result = await showRunning((controls) =>
    checkChange(project, { ...options, ...compared, onComparison: tell, ...controls }),
  );
  const approved = approver ? (result.proof?.testChanges ?? []) : [];
  const who = options.selfApproval ? 'run' : 'have someone other than the author run';
  const remarks = lines(
    result.failure?.needsApproval && objection,
    result.failure?.needsApproval && `If these changes are right, ${who} the job "hive-approve". Then retry this job.`,
    approved.length > 0 && `Changed tests, approved by ${approver}: ${approved.join(', ')}`,
  );
  present(options, result, renderOutcome);
  if (remarks) tell(remarks);
  writeFileSync(REPORT_FILE, junitOf(result, remarks));
  return exitCodeOf(result.status);
}
