import type { Bounds, ConfinedRun } from '../../base/process/confine/index.ts';
import type { ConfineSettings } from '../../base/process/confine/settings.ts';
import type { Finished, Job } from '../../base/process/run.ts';
import type { ProofSettings } from '../checkouts/settings.ts';
import type { CheckTurns } from './lab/turns.ts';

/** What the proof needs from the rest of Hive. */
export interface CheckContext {
  /** The user's checkout, for git commands that only read or write objects. */
  root: string;
  settings: ProofSettings & { confine?: ConfineSettings; services?: object };
  /** How many mutants may count, and after how long no further one is started. */
  mutation: { limit: number; budgetMs: number };
  /** What the workflows' command phases run. */
  phaseCommands: string[];
  /**
   * Lends a checkout of a commit that no agent has touched, prepared only by `setup` and `copy`.
   * With `isConfined`, nothing that the code leaves in its git folder is kept.
   * Throws `SetupError` where `setup` fails on that commit.
   */
  withCheckout<Result>(
    commit: string,
    use: (directory: string) => Promise<Result>,
    isConfined: boolean,
  ): Promise<Result>;
  /** Runs a command with the step's log and time limit. Throws once the step is stopped. Its own signal only ends it. */
  run(job: Omit<Job, 'signal'> & Partial<Job>): Promise<Finished>;
  /** As `run`, for code that Hive or a model made up. Its output is not logged. */
  runConfined(job: Job, bounds: Bounds): Promise<ConfinedRun>;
  /** Changes when the packages of the user's Python do. */
  describePython(): Promise<string | undefined>;
  turns: Pick<CheckTurns, 'take' | 'noteCollision'>;
  /** A folder outside every checkout, removed after the step. */
  scratch: string;
  /** JSON that outlives the run. The key must name all that the value depends on. */
  cache: { get(key: string): unknown; set(key: string, value: unknown): void };
  /** Aborts when the step is stopped. */
  signal: AbortSignal;
  activity(text: string): void;
  notice(text: string): void;
  /** Counts the time of `work` under this name, for the account of where a step's time went. */
  timed<Result>(what: string, work: () => Promise<Result>): Promise<Result>;
}
