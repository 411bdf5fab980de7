import { firstLine } from '../../../base/text/clip.ts';
import { formatDuration } from '../../../base/text/duration.ts';
import { shellWord } from '../../../base/text/shell-word.ts';
import { awaitsPlanApproval } from '../../../core/approvals.ts';
import { UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import type { ShownBranch } from '../../../operations/history/branch.ts';
import { showBranch } from '../../../operations/history/branch.ts';
import type { ShownRun } from '../../../operations/history/runs.ts';
import { showRun } from '../../../operations/history/runs.ts';
import { openProject } from '../../../operations/project.ts';
import { receiptAsMarkdown, receiptAsText } from '../../../services/receipts/render.ts';
import { type GlobalOptions, indent, lines, paint, present, table } from '../terminal.ts';
import { markOf } from '../views/progress.ts';
import { paintStatus, renderNext, renderOutcome, renderPlan } from '../views/result.ts';
import { formatTime } from '../views/runs.ts';

function renderSteps({ steps }: RunResult): string {
  return table(
    steps.flatMap(({ outcome, phase, agent, ms, parts = [], message = '' }) => [
      [`${markOf(outcome)} ${phase}`, agent ?? '', formatDuration(ms), firstLine(message, 200)],
      ...parts.map((part) => ['', '', paint('dim', formatDuration(part.ms)), paint('dim', part.what)]),
    ]),
  );
}

function renderThread({ thread }: ShownRun): string | false {
  const rows = thread.map(({ run, status, request }) => [run, paintStatus(status), firstLine(request, 100)]);
  return thread.length > 1 && `${paint('bold', 'Thread')}\n${indent(table(rows))}\n`;
}

function renderRun(shown: ShownRun): string {
  const { id, title, intent, workflow, base, startedAt, plan, receipt } = shown;
  return lines(
    `${paint('bold', `Run ${id}`)}  ${title}`,
    paint('dim', `${intent}, ${workflow}, from ${base.slice(0, 8)}, ${formatTime(startedAt)}`),
    renderThread(shown),
    renderSteps(shown),
    '',
    // The receipt has the plan, and so has the outcome of a run that waits for its approval.
    plan && !receipt && !awaitsPlanApproval(shown) && `${renderPlan(plan)}\n`,
    receipt && `${receiptAsText(receipt)}\n`,
    renderOutcome(shown),
    renderNext(shown),
  );
}

function renderBranch({ branch, commits, receipt }: ShownBranch): string {
  if (commits.length === 0) return `Your branch has all of ${branch}.`;
  const next = ['diff', 'apply'].map((command) => paint('cyan', `hive ${command} ${shellWord(branch)}`));
  return lines(
    `${paint('bold', branch)} would bring:`,
    indent(table(commits.map(({ commit, run, subject }) => [commit.slice(0, 8), run ?? 'not by Hive', subject]))),
    receipt ? `\nThe receipt of its tip:\n${indent(receiptAsText(receipt))}` : 'Its tip has no receipt.',
    `Next: ${next.join('   ')}`,
  );
}

export async function show(name: string | undefined, options: GlobalOptions & { markdown?: boolean }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const subject = (await showBranch(project, name)) ?? (await showRun(project, name));
  if (options.markdown && !subject.receipt) {
    throw new UsageError(
      'id' in subject
        ? `Run ${subject.id} is ${subject.status} and has no receipt.`
        : `The tip of ${name} has no receipt.`,
    );
  }
  present(options, subject, (shown) => {
    if (options.markdown && shown.receipt) return receiptAsMarkdown(shown.receipt);
    return 'id' in shown ? renderRun(shown) : renderBranch(shown);
  });
  return 0;
}
