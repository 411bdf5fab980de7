import { shellWord } from '../../../base/text/shell-word.ts';
import { UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { checkChange, explainCheck } from '../../../operations/check/check.ts';
import type { CheckOptions } from '../../../operations/check/options.ts';
import { openProject } from '../../../operations/project.ts';
import { exitCodeOf } from '../exit.ts';
import { showRunning } from '../show-run.ts';
import type { GlobalOptions } from '../terminal.ts';
import { lines, paint, present, tell } from '../terminal.ts';
import { renderExplanation } from '../views/explanation.ts';
import { renderNext, renderOutcome } from '../views/result.ts';
import { approveFlags } from '../views/setback.ts';

interface Options extends GlobalOptions, Omit<CheckOptions, 'ref'> {
  github?: boolean;
  gitlab?: boolean;
  selfApproval?: boolean;
  explain?: boolean;
  approvalLabel: string;
}

/** The same check again, with the approvals that it lacked. */
function approvalCommand({ failure }: RunResult, ref: string | undefined, options: Options): string | false {
  const files = failure?.needsApproval ?? [];
  const { base, task, reviewer, review, prove, strict, quick } = options;
  const values = { '--base': base, '--task': task, '--reviewer': reviewer?.join(',') };
  const flags = Object.entries(values).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const words = [
    ref,
    ...flags,
    review && '--review',
    prove && '--prove',
    quick && '--quick',
    strict !== undefined && `--${strict ? '' : 'no-'}strict`,
  ].flatMap((word) => (word ? shellWord(word) : []));
  return files.length > 0 && ['hive check', ...words, approveFlags([...(options.approve ?? []), ...files])].join(' ');
}

function renderCheck(result: RunResult, ref: string | undefined, options: Options): string {
  const approval = approvalCommand(result, ref, options);
  const hasNoChecks = result.status === 'unverified' && !result.proof;
  return lines(
    '',
    renderOutcome(result),
    approval && `If those changes are right: ${paint('cyan', approval)}`,
    hasNoChecks &&
      'Name the test command in hive.yaml, as in "checks: { test: make test }". The checks are those of the base, so commit it there first, or pass --approve hive.yaml.',
    renderNext(result),
  );
}

export async function check(ref: string | undefined, options: Options): Promise<number> {
  if (options.github && options.json) throw new UsageError('--github writes for the runner, so it excludes --json.');
  if (options.github) return (await import('./check-github.ts')).checkOnGithub({ ...options, ref });
  if (options.gitlab) return (await import('./check-gitlab.ts')).checkOnGitlab({ ...options, ref });
  const project = await openProject(options.C ?? '.');
  if (options.explain) {
    present(options, await explainCheck(project, { ...options, ref, onComparison: tell }), renderExplanation);
    return 0;
  }
  const result = await showRunning((controls) =>
    checkChange(project, { ...options, ref, onComparison: tell, ...controls }),
  );
  present(options, result, (shown) => renderCheck(shown, ref, options));
  return exitCodeOf(result.status);
}
