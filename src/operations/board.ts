import { UsageError } from '../core/errors.ts';
import type { Priority } from '../core/schemas/task.ts';
import type { Project } from '../orchestration/project/project.ts';
import type { ChecklistItem } from '../services/board/checklist.ts';
import { parseChecklist } from '../services/board/checklist.ts';
import type { NewTask, Task } from '../services/board/task.ts';

export function createTask({ board, database }: Project, task: NewTask, state: 'open' | 'blocked' = 'open'): Task {
  return database.transaction(() => {
    const { id } = board.add(task);
    board.update(id, { state });
    return board.get(id);
  });
}

export function prioritiseTask({ board }: Project, id: string, priority: Priority): Task {
  board.update(board.get(id).id, { priority });
  return board.get(id);
}

/** Adds the open items of a Markdown checklist. An item whose title is on the board already is not added again. */
export function importTasks({ board, database }: Project, markdown: string, file: string): Task[] {
  const items = parseChecklist(markdown);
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
  return added;
}
