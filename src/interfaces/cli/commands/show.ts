import { briefOf } from '../../../base/text/brief.ts';
import { briefAsMarkdown } from '../../../base/text/brief-markdown.ts';
import { firstLine } from '../../../base/text/clip.ts';
import { formatDuration } from '../../../base/text/duration.ts';
import { shellWord } from '../../../base/text/shell-word.ts';
import { awaitsPlanApproval } from '../../../core/approvals.ts';
import { differingPages, nameOfPage } from '../../../core/pages.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import type { ShownBranch } from '../../../operations/history/branch.ts';
import { showBranch } from '../../../operations/history/branch.ts';
import type { ShownRun } from '../../../operations/history/runs.ts';
import { showRun } from '../../../operations/history/runs.ts';
import { openProject } from '../../../operations/project.ts';
import { type GlobalOptions, indent, lines, paint, present, table } from '../terminal.ts';
import { describeNeed, renderCommits } from '../views/brief.ts';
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

function renderThread({ thread, followUps }: ShownRun): string | false {
  const rows = [...thread, ...followUps].map(({ run, status, request }) => [
    run,
    paintStatus(status),
    firstLine(request, 100),
  ]);
  return rows.length > 1 && `${paint('bold', 'Thread')}\n${indent(table(rows))}\n`;
}

function renderPictures({ proof }: RunResult): string | false {
  const rows = differingPages(proof?.pages).flatMap((page) =>
    Object.entries({ before: page.before, after: page.after, 'phone, after': page.phone.after }).flatMap(
      ([side, file]) => (file ? [[nameOfPage(page), side, file]] : []),
    ),
  );
  return rows.length > 0 && `${paint('bold', 'Pictures')}\n${indent(table(rows))}`;
}

function renderRun(shown: ShownRun): string {
  const { id, title, intent, workflow, base, startedAt, plan, reviews = [] } = shown;
  return lines(
    `${paint('bold', `Run ${id}`)}  ${title}`,
    paint('dim', `${intent}, ${workflow}, from ${base.slice(0, 8)}, ${formatTime(startedAt)}`),
    renderThread(shown),
    renderSteps(shown),
    '',
    // The outcome of a run that waits for the approval of its plan has the plan.
    plan && !awaitsPlanApproval(shown) && `${renderPlan(plan)}\n`,
    ...reviews.map(({ agent, summary }) => summary && `${paint('bold', `Review by ${agent}`)}\n${indent(summary)}\n`),
    renderOutcome(shown, { whole: true }),
    renderPictures(shown),
    renderNext(shown),
  );
}

function renderBranch({ branch, commits, receipt }: ShownBranch): string {
  if (commits.length === 0) return `Your branch has all of ${branch}.`;
  const next = ['diff', 'apply'].map((command) => paint('cyan', `hive ${command} ${shellWord(branch)}`));
  return lines(
    `${paint('bold', branch)} would bring:`,
    indent(renderCommits(commits)),
    describeNeed(commits),
    !receipt && 'Its tip has no receipt.',
    `Next: ${next.join('   ')}`,
  );
}

function asMarkdown(shown: ShownRun | ShownBranch): string {
  if ('id' in shown) return briefAsMarkdown(`Hive: ${shown.status}`, briefOf(shown));
  return [
    briefAsMarkdown(shown.branch, { headline: describeNeed(shown.commits) }),
    ...shown.commits.map((commit) => briefAsMarkdown(commit.subject, commit, 3)),
  ].join('\n\n');
}

export async function show(name: string | undefined, options: GlobalOptions & { markdown?: boolean }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const subject = (await showBranch(project, name)) ?? (await showRun(project, name));
  present(options, subject, (shown) => {
    if (options.markdown) return asMarkdown(shown);
    return 'id' in shown ? renderRun(shown) : renderBranch(shown);
  });
  return 0;
}
