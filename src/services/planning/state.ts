import type { Facts, PlannedTask } from '../../core/facts.ts';
import type { Project } from '../../orchestration/project.ts';
import type { RunSpec } from '../config/run-spec.ts';
import { Memory } from './memory.ts';

const GOAL = 'loop/goal';
const PLANNING = 'loop/planning';

/** How far the planning of the present milestone has come. */
export type Planning = Pick<Facts, 'milestone' | 'report'>;

export function pinnedGoal({ state }: Project): string | undefined {
  return state.get(GOAL);
}

/** An empty goal unpins. A new goal drops the half-planned milestone of the old one. */
export function pinGoal(project: Project, goal: string): void {
  if (goal === pinnedGoal(project)) return;
  project.state.delete(PLANNING);
  if (goal) project.state.set(GOAL, goal);
  else project.state.delete(GOAL);
}

export function planningSoFar({ state }: Project): Planning {
  return state.get(PLANNING) ?? {};
}

function addTasks({ board }: Project, tasks: PlannedTask[], milestone: string): void {
  const ids = new Map<string, string>();
  for (const { id, title, body, after } of tasks) {
    const dependencies = after.map((other) => ids.get(other) ?? other);
    ids.set(id, board.add({ title, body: `${body}\n\nPart of the milestone "${milestone}".`, after: dependencies }).id);
  }
}

/** Keeps what a run's thinking phases established, also where a later phase failed. */
export function keepThoughts(project: Project, spec: RunSpec, { milestone, report, tasks, lessons }: Facts): void {
  for (const lesson of lessons ?? []) new Memory(project.database).add(lesson);
  if (!milestone || (spec.originalTask ?? spec.task) !== pinnedGoal(project)) return;
  if (tasks) {
    addTasks(project, tasks, milestone.title);
    project.state.delete(PLANNING);
  } else project.state.set(PLANNING, { milestone, report } satisfies Planning);
}
