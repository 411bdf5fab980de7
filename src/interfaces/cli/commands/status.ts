import { firstLine } from '../../../base/text/clip.ts';
import { openProject } from '../../../operations/project.ts';
import { openFailures, type RunGroup, type Status, statusOf } from '../../../operations/reports/status.ts';
import { type GlobalOptions, indent, lines, paint, present } from '../terminal.ts';
import { renderNext } from '../views/result.ts';
import { renderRuns } from '../views/runs.ts';
import { renderTasks } from '../views/tasks.ts';

function heading(title: string, count: number, shown: number): string {
  return `${paint('bold', title)} (${count > shown ? `${shown} of ${count}` : count})`;
}

function renderGroup(title: string, { count, newest }: RunGroup): string | false {
  const [first] = newest;
  if (!first) return false;
  return lines(heading(title, count, newest.length), indent(lines(renderRuns(newest), renderNext(first))), '');
}

function renderStatus({
  running,
  interrupted,
  waiting,
  failed,
  tasks,
  blocked,
  loop,
}: Status & { failed: RunGroup }): string {
  const counts = Object.entries(tasks).flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []));
  return lines(
    renderGroup('Running', running) || 'Nothing is running.\n',
    renderGroup('Interrupted', interrupted),
    renderGroup('Waiting', waiting),
    renderGroup('Failed', failed),
    blocked.length > 0 &&
      lines(heading('Tasks that need a person', tasks.blocked, blocked.length), indent(renderTasks(blocked)), ''),
    `Board: ${counts.join(', ') || 'empty'}`,
    `Loop: ${loop.running ? 'running' : 'not running'}${loop.goal ? `; goal: ${firstLine(loop.goal, 100)}` : ''}`,
  );
}

export async function status(options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  present(options, { ...statusOf(project), failed: openFailures(project) }, renderStatus);
  return 0;
}
