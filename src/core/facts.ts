import type { Evidence } from './evidence.ts';
import type { Finding, RejectionKind } from './outcome.ts';

export interface Plan {
  summary: string;
  steps: string[];
  acceptance: string[];
}

/** The state of the work. Until something is built, `commit` is `base`. */
export interface Work {
  base: string;
  commit: string;
  tree: string;
  /** What its author offers: a change, an answer, or the claim that nothing needs doing. A draft offers nothing yet. */
  offer: 'draft' | 'change' | 'answer' | 'unchanged';
  reply: string;
  author?: { agent: string; conversation?: string };
  /** Files that a merge left with conflict markers. */
  conflicts?: string[];
}

interface Review {
  agent: string;
  score: number;
  /** The diff was too long for the prompt. */
  sawCutDiff?: true;
  findings: Finding[];
}

export interface Rejection {
  phase: string;
  kind: RejectionKind;
  message: string;
  findings: Finding[];
}

interface Milestone {
  title: string;
  body: string;
}

export interface PlannedTask extends Milestone {
  id: string;
  after: string[];
}

/** What the phases of a run have established so far. */
export interface Facts {
  work: Work;
  /** Oldest first. */
  rejections: Rejection[];
  plan?: Plan;
  evidence?: Evidence;
  reviews?: Review[];
  /** The commit that the target branch moved to. */
  landed?: string;
  milestone?: Milestone | null;
  report?: string;
  tasks?: PlannedTask[];
  lessons?: string[];
}

/** What each action must establish in order to pass. */
export interface Values {
  plan: { plan: Plan };
  build: { work: Work };
  test: { evidence: Evidence };
  review: { reviews: Review[] };
  custom: Record<never, never>;
  land: { landed: string };
  pm: { milestone: Milestone | null };
  scout: { report: string };
  architect: { tasks: PlannedTask[] };
  reflect: { lessons: string[] };
}

export type Action = keyof Values;
