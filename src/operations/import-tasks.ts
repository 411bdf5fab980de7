import { digest } from '../base/text/digest.ts';
import { UsageError } from '../core/errors.ts';
import type { ChecklistItem } from '../services/board/checklist.ts';
import { parseChecklist } from '../services/board/checklist.ts';
import type { NewTask, Task } from '../services/board/task.ts';
import type { Project } from './project.ts';

/** From an item's title and place to its task, so that an item is known again after its task was edited. */
const IMPORTED = 'board/imported';

function flatten(items: ChecklistItem[]): ChecklistItem[] {
  return items.flatMap((item) => [item, ...flatten(item.parts)]);
}

function keyOf({ title, place }: ChecklistItem): string {
  return digest([title, ...place]);
}

/** A builder sees only its own task, so the task says where it stood. A title that recurs says so too. */
function taskOf(item: ChecklistItem, all: ChecklistItem[]): NewTask {
  const { title, body = '', place } = item;
  const recurs = all.some((other) => other.title === title && keyOf(other) !== keyOf(item));
  return {
    title: recurs && place.length > 0 ? `${place.at(-1)}: ${title}` : title,
    body: [body.trim(), place.length > 0 && `Part of: ${place.join(' > ')}`].filter(Boolean).join('\n\n'),
  };
}

/** Adds the open items of a Markdown checklist that are not on the board yet, and returns their tasks. */
export function importTasks({ board, database, state }: Project, markdown: string, file: string): Task[] {
  const items = parseChecklist(markdown);
  if (items.length === 0) throw new UsageError(`${file} has no open item. One looks like this: - [ ] Add a greeting`);
  const namesakes = new Map<string, ChecklistItem[]>();
  for (const item of flatten(items)) namesakes.set(item.title, [...(namesakes.get(item.title) ?? []), item]);
  return database.transaction(() => {
    const imported = state.get<Record<string, string>>(IMPORTED) ?? {};
    const taken = new Set(Object.values(imported));
    // A task that was added in another way stands for the first item with its title.
    const others = board.all().filter(({ id }) => !taken.has(id));
    const added: Task[] = [];
    function addItem(item: ChecklistItem): string {
      const after = item.parts.map(addItem);
      let id = imported[keyOf(item)] ?? others.find((task) => task.title === item.title && !taken.has(task.id))?.id;
      if (!id) {
        const task = board.add({ ...taskOf(item, namesakes.get(item.title) ?? []), after });
        added.push(task);
        id = task.id;
      }
      taken.add(id);
      imported[keyOf(item)] = id;
      return id;
    }
    items.forEach(addItem);
    state.set(IMPORTED, imported);
    return added;
  });
}
