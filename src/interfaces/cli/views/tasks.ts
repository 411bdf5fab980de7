import { firstLine } from '../../../base/text/clip.ts';
import type { TaskState } from '../../../core/schemas/task.ts';
import type { Task } from '../../../services/board/task.ts';
import { paint, table } from '../terminal.ts';

const STYLES: Record<TaskState, Parameters<typeof paint>[0]> = {
  open: 'bold',
  active: 'cyan',
  blocked: 'yellow',
  done: 'green',
  closed: 'dim',
};

export function renderTasks(tasks: Task[]): string {
  return table(
    tasks.map(({ id, state, priority, title, after, occurrences }) => {
      const notes = [
        ...(after.length > 0 ? [`after ${after.join(', ')}`] : []),
        ...(occurrences > 1 ? [`${occurrences} times`] : []),
      ];
      const suffix = notes.length > 0 ? paint('dim', ` (${notes.join('; ')})`) : '';
      return [id, paint(STYLES[state], state), priority, firstLine(title, 200) + suffix];
    }),
  );
}
