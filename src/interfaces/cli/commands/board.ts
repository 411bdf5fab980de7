import { resolve } from 'node:path';
import { readUserFile } from '../../../base/text/read.ts';
import { UsageError } from '../../../core/errors.ts';
import { openProject } from '../../../operations/project.ts';
import { closeTask, commentOn, describeTask, reopenTask } from '../../../services/board/actions.ts';
import { type ChecklistItem, parseChecklist } from '../../../services/board/checklist.ts';
import type { NewTask, Task } from '../../../services/board/task.ts';
import { type GlobalOptions, indent, lines, paint, present } from '../terminal.ts';
import { formatTime, renderRuns } from '../views/runs.ts';
import { renderTasks } from '../views/tasks.ts';

const SHOWN = 100;
const MAX_CHECKLIST_BYTES = 10_000_000;

export async function list(options: GlobalOptions & { all?: boolean }): Promise<number> {
  const { board } = await openProject(options.C ?? '.');
  const limit = options.json || options.all ? undefined : SHOWN;
  present(options, options.all ? board.all() : board.unfinished(limit), (tasks) =>
    lines(
      renderTasks(tasks) || 'Nothing to do. Add a task with: hive board add "title"',
      tasks.length === limit && 'There may be more: hive board list --all',
    ),
  );
  return 0;
}

export async function add(title: string, options: GlobalOptions & Omit<NewTask, 'title'>): Promise<number> {
  const { board } = await openProject(options.C ?? '.', { startIfEmpty: true });
  const { body, priority, after } = options;
  present(options, board.add({ title, body, priority, after }), (task) => renderTasks([task]));
  return 0;
}

/** An item whose title is on the board already is not added again. */
export async function importChecklist(file: string, options: GlobalOptions): Promise<number> {
  const { board, database } = await openProject(options.C ?? '.');
  const items = parseChecklist(
    await readUserFile(file === '-' ? file : resolve(options.C ?? '.', file), MAX_CHECKLIST_BYTES),
  );
  if (items.length === 0) throw new UsageError(`${file} has no open item. One looks like this: - [ ] Add a greeting`);
  const added: Task[] = [];
  database.transaction(() => {
    const known = new Map(board.all().map(({ title, id }) => [title, id]));
    function addItem({ title, body, parts }: ChecklistItem): string {
      const after = parts.map(addItem);
      const existing = known.get(title);
      if (existing) return existing;
      const task = board.add({ title, body: body?.trim(), after });
      added.push(task);
      return task.id;
    }
    items.forEach(addItem);
  });
  present(options, added, (tasks) => renderTasks(tasks) || 'Every item is on the board already.');
  return 0;
}

export async function show(id: string, options: GlobalOptions): Promise<number> {
  present(options, describeTask(await openProject(options.C ?? '.'), id), (shown) =>
    lines(
      renderTasks([shown]),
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
    lines(
      `Commented on ${task.id}.`,
      task.state === 'blocked' && `Next: ${paint('cyan', `hive board reopen ${task.id}`)}`,
    ),
  );
  return 0;
}

export async function close(id: string, options: GlobalOptions): Promise<number> {
  present(options, closeTask(await openProject(options.C ?? '.'), id), (task) => renderTasks([task]));
  return 0;
}

export async function reopen(id: string, options: GlobalOptions): Promise<number> {
  present(options, reopenTask(await openProject(options.C ?? '.'), id), (task) => renderTasks([task]));
  return 0;
}
