import { randomInt } from 'node:crypto';
import type { Facts } from '../../core/facts.ts';
import type { Intent } from '../../core/intent.ts';
import type { Workflow } from '../../core/workflow.ts';
import type { StoredAttachments } from '../workspace/attachments.ts';
import type { Config } from './schema.ts';
import type { Picks } from './team.ts';

/** What agents are told beyond the task. */
interface Briefing {
  lessons?: string[];
  /** What is done, waiting and broken. */
  account?: string;
  /** For a follow-up: what the user was shown about the earlier work. */
  shown?: string;
  /** The tasks that other builders work at the same time. */
  beside?: string;
  /** For the builder, from the jobs that failed on the task's pull request. */
  ciLogs?: string[];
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

interface CommonSpec {
  title: string;
  /** The commit's subject, where the title is not a good one. */
  subject?: string;
  /** For the loop's planning, the goal. */
  task: string;
  intent: Intent;
  workflow: Workflow;
  given: Facts;
  prove: boolean;
  config: Config;
  briefing?: Briefing;
}

/** The part of a change that the user made. */
interface UsersWork {
  /** The tree of the user's uncommitted work, if the change includes it. */
  uncommitted?: string;
  /** The user's own last commit in a checked change. A follow-up's single commit includes all up to it. */
  includes?: string;
}

interface TaskFields extends UsersWork {
  /** The agents that the user named. A follow-up keeps them. */
  picks?: Picks;
  /** The folder inside the repository where the user started Hive, unless that is the root. */
  folder?: string;
  thread?: Thread;
  attachments?: StoredAttachments;
  pull?: PullPlan;
}

interface CheckFields extends UsersWork {
  check: {
    /** The files whose test changes the user approved beforehand. */
    approved: string[];
    approvedGaps?: string[];
    /** Only the tests that the change can reach run, and there is no receipt. */
    isQuick?: boolean;
    /** No earlier result stands for a run. */
    isFresh?: boolean;
    /** What the user named as the change and as its base. */
    ref?: string;
    base?: string;
  };
}

interface LoopFields {
  /** The branch to land on, and the board task being worked, if any. */
  loop: { into: string; task?: string };
  /** For a fix task, the input that the failed planning phase had, and gets again. */
  originalTask?: string;
  pull?: PullPlan;
}

/** One kind of run. The fields of the other kinds can be read, and never set. */
type Kind<Fields> = CommonSpec &
  Fields & { [Other in Exclude<keyof (TaskFields & CheckFields & LoopFields), keyof Fields>]?: undefined };

/** A task of the user's, or a follow-up. */
export type TaskDraft = Kind<TaskFields>;
/** A change that no executor made. */
export type CheckDraft = Kind<CheckFields>;
export type LoopSpec = Kind<LoopFields> & { id: string };

/** All that a run is given. It is stored at the start and never changes. */
export type RunSpec = ((TaskDraft | CheckDraft) & { id: string }) | LoopSpec;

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
