import { clip } from '../../base/text/clip.ts';
import type { Facts } from '../../core/facts.ts';
import type { PlannedTask } from '../../core/schemas/facts.ts';
import type { RunSpec } from '../config/run-spec.ts';
import { Memory } from './memory.ts';
import type { BoardStore } from './store.ts';

const GOAL = 'loop/goal';
const PLANNING = 'loop/planning';
const BACKGROUND_CHARACTERS = 8000;

/** How far the planning of the present milestone has come. */
export type Planning = Pick<Facts, 'milestone' | 'report'>;

export function pinnedGoal({ state }: BoardStore): string | undefined {
  return state.get(GOAL);
}

/** An empty goal unpins. A new goal drops the half-planned milestone of the old one. */
export function pinGoal(store: BoardStore, goal: string): void {
  if (goal === pinnedGoal(store)) return;
  store.state.delete(PLANNING);
  if (goal) store.state.set(GOAL, goal);
  else store.state.delete(GOAL);
}

export function planningSoFar({ state }: BoardStore): Planning {
  return state.get(PLANNING) ?? {};
}

/** A builder sees only its task, so the task carries what the planning knew. */
function backgroundOf(goal: string, milestone: string, report: string | undefined): string {
  return [
    `Part of the milestone "${milestone}". The rest is background: other tasks cover what this one does not ask for.`,
    `The goal: ${clip(goal, BACKGROUND_CHARACTERS)}`,
    ...(report
      ? [`The scout's report, from before the milestone's first task:\n${clip(report, BACKGROUND_CHARACTERS)}`]
      : []),
  ].join('\n\n');
}

function addTasks({ board }: BoardStore, tasks: PlannedTask[], background: string): void {
  const ids = new Map<string, string>();
  for (const { id, title, body, after } of tasks) {
    const dependencies = after.map((other) => ids.get(other) ?? other);
    ids.set(id, board.add({ title, body: `${body}\n\n${background}`, after: dependencies }).id);
  }
}

/** Keeps what a run's planning and reflection phases established, also where a later phase failed. */
export function storePlanning(store: BoardStore, spec: RunSpec, { milestone, report, tasks, lessons }: Facts): void {
  for (const lesson of lessons ?? []) new Memory(store.database).add(lesson);
  const goal = spec.originalTask ?? spec.task;
  if (!milestone || goal !== pinnedGoal(store)) return;
  if (tasks) {
    addTasks(store, tasks, backgroundOf(goal, milestone.title, report));
    store.state.delete(PLANNING);
  } else store.state.set(PLANNING, { milestone, report } satisfies Planning);
}
