import type { Project } from '../../orchestration/project/project.ts';
import { withNeed } from '../../services/board/needs.ts';
import type { Task } from '../../services/board/task.ts';

type TaskQuery = Parameters<Project['board']['page']>[0] & { search?: string };

/** The search runs here and not in SQLite, which ignores the case only of ASCII letters. */
export function findTasks(project: Project, { search = '', limit, ...filter }: TaskQuery): Task[] {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  function matches({ id, title, body }: Task): boolean {
    const text = `${id} ${title} ${body}`.toLowerCase();
    return words.every((word) => text.includes(word));
  }
  const tasks = project.board.page({ ...filter, limit: words.length > 0 ? -1 : limit });
  return tasks
    .filter(matches)
    .slice(0, limit)
    .map((task) => withNeed(project, task));
}
