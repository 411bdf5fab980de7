import { firstLine } from '../../../base/text/clip.ts';
import type { Need, TaskState } from '../../../core/schemas/task.ts';
import type { Task } from '../../../services/board/task.ts';
import { paint, table } from '../terminal.ts';

const STYLES: Record<TaskState, Parameters<typeof paint>[0]> = {
  open: 'bold',
  active: 'cyan',
  blocked: 'yellow',
  done: 'green',
  closed: 'dim',
};

const NEEDS: Record<Need['kind'], { label: string; answer: string }> = {
  answer: { label: 'needs an answer', answer: '"your answer"' },
  approval: { label: 'needs an approval', answer: 'yes   (any other text sends it back)' },
  key: { label: 'needs a key or a permission', answer: '"it is mended"' },
  gave_up: { label: 'Hive gave up', answer: '"what to try"' },
  attention: { label: 'needs you', answer: '"go on"' },
};

/** What a blocked task needs, and the one command that gives it. */
export function renderNeed({ id, needs }: Task): string | undefined {
  return needs && `${needs.text}\nNext: ${paint('cyan', `hive board answer ${id}`)} ${NEEDS[needs.kind].answer}`;
}

export function renderTasks(tasks: Task[]): string {
  return table(
    tasks.map(({ id, state, priority, title, after, occurrences, needs, fix }) => {
      const notes = [
        ...(fix ? [`in "${fix.work}"`] : []),
        ...(needs ? [NEEDS[needs.kind].label] : []),
        ...(after.length > 0 ? [`after ${after.join(', ')}`] : []),
        ...(occurrences > 1 ? [`${occurrences} times`] : []),
      ];
      const suffix = notes.length > 0 ? paint('dim', ` (${notes.join('; ')})`) : '';
      return [id, paint(STYLES[state], state), priority, firstLine(title, 200) + suffix];
    }),
  );
}
