import { resolve } from 'node:path';
import { readUserFile } from '../../../base/text/read.ts';
import { UsageError } from '../../../core/errors.ts';
import { answerTask, createTask, dropTask, listTasks } from '../../../operations/board.ts';
import { openProject } from '../../../operations/project.ts';
import { isLoopRunning } from '../../../operations/reports/status.ts';
import { commentOn, describeTask, editTask, reopenTask } from '../../../services/board/actions.ts';
import type { NewTask } from '../../../services/board/task.ts';
import { type GlobalOptions, indent, lines, paint, present } from '../terminal.ts';
import { formatTime, renderRuns } from '../views/runs.ts';
import { renderNeed, renderTasks } from '../views/tasks.ts';

const SHOWN = 100;
const MAX_CHECKLIST_BYTES = 10_000_000;

export async function list(options: GlobalOptions & { all?: boolean }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const limit = options.json || options.all ? undefined : SHOWN;
  present(options, listTasks(project, { all: options.all, limit }), (tasks) =>
    lines(
      renderTasks(tasks) || 'Nothing to do. Add a task with: hive board add "title"',
      tasks.length === limit && 'There may be more: hive board list --all',
    ),
  );
  return 0;
}

export async function add(title: string, options: GlobalOptions & Omit<NewTask, 'title'>): Promise<number> {
  const project = await openProject(options.C ?? '.', { startIfEmpty: true });
  const { body, priority, after } = options;
  present(options, createTask(project, { title, body, priority, after }), (task) => renderTasks([task]));
  return 0;
}

export async function importChecklist(file: string, options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const text = await readUserFile(file === '-' ? file : resolve(options.C ?? '.', file), MAX_CHECKLIST_BYTES);
  const { importTasks } = await import('../../../operations/import-tasks.ts');
  const added = importTasks(project, text, file);
  present(options, added, (tasks) => renderTasks(tasks) || 'Every item is on the board already.');
  return 0;
}

export async function show(id: string, options: GlobalOptions): Promise<number> {
  present(options, describeTask(await openProject(options.C ?? '.'), id), (shown) =>
    lines(
      renderTasks([shown]),
      renderNeed(shown),
      shown.body ? `\n${shown.body}` : null,
      ...shown.comments.map(
        ({ at, author, body }) => `\n${paint('dim', `${author}, ${formatTime(at)}`)}\n${indent(body)}`,
      ),
      shown.runs.length > 0 && `\n${renderRuns(shown.runs)}`,
    ),
  );
  return 0;
}

export async function comment(id: string, text: string, options: GlobalOptions): Promise<number> {
  present(options, commentOn(await openProject(options.C ?? '.'), id, text), (task) =>
    lines(`Commented on ${task.id}.`, renderNeed(task)),
  );
  return 0;
}

export async function close(id: string, options: GlobalOptions): Promise<number> {
  present(options, await dropTask(await openProject(options.C ?? '.'), id), ({ released, ...task }) =>
    lines(
      renderTasks([task]),
      released.length > 0 &&
        `${paint('yellow', '!')} ${released.join(', ')} waited for it, and will now be worked without it. To undo: hive board reopen ${task.id}`,
    ),
  );
  return 0;
}

export async function reopen(id: string, options: GlobalOptions): Promise<number> {
  present(options, reopenTask(await openProject(options.C ?? '.'), id), (task) => renderTasks([task]));
  return 0;
}

export async function edit(
  id: string,
  options: GlobalOptions & Omit<Partial<NewTask>, 'after'> & { after?: string[] | false },
): Promise<number> {
  const { title, body, priority, after } = options;
  const changes = { title, body, priority, after: after === false ? [] : after };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new UsageError('Say what to change: --title, --body, --priority, --after or --no-after.');
  }
  present(options, editTask(await openProject(options.C ?? '.'), id, changes), (task) => renderTasks([task]));
  return 0;
}

export async function answer(id: string, words: string[], options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const task = answerTask(project, id, words.join(' '));
  present(options, task, (shown) =>
    lines(
      renderTasks([shown]),
      shown.run && project.runs.find(shown.run).failure?.message,
      !isLoopRunning(project) && `Next: ${paint('cyan', 'hive loop')}`,
    ),
  );
  return 0;
}
