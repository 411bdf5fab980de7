import { randomInt } from 'node:crypto';
import type { Facts } from '../../core/facts.ts';
import type { Intent } from '../../core/intent.ts';
import type { Workflow } from '../../core/workflow.ts';
import type { StoredAttachments } from '../workspace/attachments.ts';
import type { Config } from './schema.ts';
import type { Picks } from './team.ts';

/** What the loop tells its agents beyond the task. */
interface Briefing {
  lessons: string[];
  /** What is done, waiting and broken. */
  account?: string;
}

/** The pull request that a run's change is for. */
export interface PullPlan {
  branch: string;
  base: string;
  issue?: number;
  /** From a fork: the path of the repository that has the base and the issue, and gets the pull request. */
  upstream?: string;
  /** The commit on that branch whose files the run started from. */
  replaces?: string;
}

/** The earlier runs that a follow-up goes on from. */
interface Thread {
  /** Oldest first. */
  runs: string[];
  /** What the user asked for in this run alone. */
  request: string;
  /** The earlier runs' fix tasks, which a success settles. */
  fixTasks: string[];
}

/** All that a run is given. It is stored at the start and never changes. */
export interface RunSpec {
  id: string;
  title: string;
  /** The commit's subject, where the title is not a good one. */
  subject?: string;
  /** For the loop's planning, the goal. */
  task: string;
  /** For a fix task, the input that the failed planning phase had, and gets again. */
  originalTask?: string;
  intent: Intent;
  workflow: Workflow;
  given: Facts;
  prove: boolean;
  config: Config;
  /** The agents that the user named. A follow-up keeps them. */
  picks?: Picks;
  /** The folder inside the repository where the user started Hive, unless that is the root. */
  folder?: string;
  /** The tree of the user's uncommitted work, if the change includes it. */
  uncommitted?: string;
  /** The user's own last commit in a checked change. A follow-up's single commit includes all up to it. */
  includes?: string;
  thread?: Thread;
  attachments?: StoredAttachments;
  /** Set by `hive check`: the files whose test changes, and whose gaps, the user approved beforehand. */
  check?: { approved: string[]; approvedGaps?: string[] };
  briefing?: Briefing;
  pull?: PullPlan;
  /** Set by the loop: the branch to land on, and the board task being worked, if any. */
  loop?: { into: string; task?: string };
}

/** Without look-alike characters, and without vowels, so that no id is a word. */
const ID_CHARACTERS = 'bcdfghjkmnpqrstvwxz23456789';

export function newRunId(runs: { has(id: string): boolean }): string {
  const id = Array.from({ length: 6 }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join('');
  return runs.has(id) ? newRunId(runs) : id;
}

export function branchOf({ id, title, subject = title }: RunSpec): string {
  const words = subject.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `hive/${[id, ...words.slice(0, 5)].join('-').slice(0, 50).replace(/-$/, '')}`;
}
