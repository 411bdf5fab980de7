import { listTasks } from '../../../operations/board.ts';
import { briefsOfLanded, type Landed } from '../../../operations/history/commit-briefs.ts';
import { runLoop } from '../../../operations/loop.ts';
import { openProject } from '../../../operations/project.ts';
import type { LoopOptions } from '../../../orchestration/loop/loop.ts';
import type { LoopSummary } from '../../../orchestration/loop/summary.ts';
import type { Task } from '../../../services/board/task.ts';
import { exitCodeOf, stopSignal } from '../exit.ts';
import { type GlobalOptions, indent, lines, paint, present, withoutControls } from '../terminal.ts';
import { describeNeed, renderCommits } from '../views/brief.ts';
import { showProgress } from '../views/progress.ts';
import { renderSpend } from '../views/spend.ts';
import { renderTasks } from '../views/tasks.ts';

const VERDICTS: Record<LoopSummary['status'], string> = {
  done: 'nothing failed',
  failed: 'a failure is unresolved',
  waiting: 'some work cannot go on yet, as listed above',
  cancelled: '"hive loop" goes on from here',
};

function part(heading: string, body: string): string | false {
  return body !== '' && `${paint('bold', heading)}\n${indent(body)}`;
}

function renderSummary(
  { status, into, cycles, landed, unresolved, obstacles, spendByPhase }: LoopSummary,
  commits: Landed[],
  pr?: boolean,
): string {
  if (cycles === 0 && landed.length === 0 && status === 'done')
    return 'Nothing to do. Try: hive board add "title", or: hive loop --goal "text"';
  const verdict = describeNeed(commits) ?? (status === 'done' && 'nothing needs you');
  const next = [
    ...(unresolved[0] ? [`hive board show ${unresolved[0].task}`] : []),
    ...(landed[0] && !pr ? [`hive diff ${into}`, `hive apply ${into}`] : []),
  ];
  return lines(
    '',
    part(`Landed on ${into}`, renderCommits(commits)),
    part(
      'Unresolved',
      lines(
        ...unresolved.map(({ task, state, title, why }) => `${task}  ${state}  ${title}\n${indent(why)}`),
        ...obstacles,
      ),
    ),
    part('Spent', renderSpend(spendByPhase)),
    `${status}: ${VERDICTS[status]}${verdict ? `, and ${verdict}` : ''}`,
    next.length > 0 && `Next: ${next.map((command) => paint('cyan', command)).join('   ')}`,
  );
}

function renderPlanned(tasks: Task[], cycles: number): string {
  const next = [`hive board show ${tasks[0]?.id}`, `hive board edit ${tasks[0]?.id}`, 'hive loop'];
  return lines(
    '',
    part(
      cycles > 0 ? 'Planned, and not built' : 'Nothing was planned, since these tasks come first',
      renderTasks(tasks),
    ),
    `Next: ${next.map((command) => paint('cyan', command)).join('   ')}`,
  );
}

export async function loop(options: GlobalOptions & LoopOptions): Promise<number> {
  const project = await openProject(options.C ?? '.', { startIfEmpty: true });
  const { onEvent, onNotice, close } = await showProgress({ manyRuns: true });
  const summary = await runLoop(project, { ...options, onEvent, onNotice, signal: stopSignal() }).finally(close);
  const tasks = options.planOnly ? listTasks(project, {}) : undefined;
  const commits = await briefsOfLanded(project, summary.landed);
  present(options, { ...summary, tasks }, (shown) =>
    shown.tasks?.length && shown.status === 'done'
      ? renderPlanned(shown.tasks, shown.cycles)
      : renderSummary(shown, withoutControls(commits), options.pr),
  );
  return exitCodeOf(summary.status);
}
