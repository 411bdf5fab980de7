import type { Action } from './schemas/facts.ts';

export const ROLES = [
  'planner',
  'executor',
  'reviewer',
  'pm',
  'scout',
  'architect',
  'builder',
  'critic',
  'reflector',
  'examiner',
] as const;

export type Role = (typeof ROLES)[number];

export interface Phase {
  name: string;
  action: Action | 'approval';
  role?: Role;
  /** In order of fallback, or all at once for a panel. Empty where Hive does the phase itself. */
  agents: string[];
  panel?: true;
  /** The user's own instructions to the agent. */
  prompt?: string;
  /** The command of a custom phase. */
  run?: string;
  /** A tester that is left out where nothing changed, since a later phase is the proof. */
  forChangesOnly?: true;
  /** An approval that is asked for only where tests were changed. */
  forTestChanges?: true;
}

/** A sequence of phases with a checkout of its own. */
export interface Lane {
  name: string;
  phases: Phase[];
}

/** With several lanes it is a race, which the first verified lane wins. */
export interface Workflow {
  name: string;
  lanes: Lane[];
}

const ACTIONS: Record<Role, Action> = {
  planner: 'plan',
  executor: 'build',
  reviewer: 'review',
  pm: 'pm',
  scout: 'scout',
  architect: 'architect',
  builder: 'build',
  critic: 'review',
  reflector: 'reflect',
  examiner: 'examine',
};

export const TESTER: Phase = { name: 'tester', action: 'test', agents: [] };
export const APPROVAL: Phase = { name: 'approval', action: 'approval', agents: [] };
export const LAND: Phase = { name: 'land', action: 'land', agents: [] };

export function rolePhase(role: Role, agents: string[]): Phase {
  return { name: role, action: ACTIONS[role], role, agents };
}

export function sequence(name: string, phases: Phase[]): Workflow {
  return { name, lanes: [{ name: 'main', phases }] };
}

export function phasesOf(workflow: Workflow): Phase[] {
  return workflow.lanes.flatMap(({ phases }) => phases);
}
