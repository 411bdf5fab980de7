import type { PlannedTask } from './schemas/facts.ts';

/** The tasks with each one after those that it waits for, or the reason why there is no such order. */
export function inDependencyOrder(tasks: PlannedTask[]): PlannedTask[] | string {
  const ids = tasks.map(({ id }) => id);
  const repeated = ids.find((id, index) => ids.indexOf(id) < index);
  if (repeated) return `the id "${repeated}" is used twice`;
  const unknown = tasks.flatMap(({ after }) => after).find((id) => !ids.includes(id));
  if (unknown) return `"after" names "${unknown}", which is no task`;

  const ordered = new Map<string, PlannedTask>();
  while (ordered.size < tasks.length) {
    const left = tasks.filter(({ id }) => !ordered.has(id));
    const next = left.find(({ after }) => after.every((id) => ordered.has(id)));
    if (!next) return `there is a cycle among ${left.map(({ id }) => id).join(', ')}`;
    ordered.set(next.id, next);
  }
  return [...ordered.values()];
}
