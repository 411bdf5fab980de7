import type { Finished, Job } from '../../base/process/run.ts';
import type { ProofSettings } from '../checkouts/settings.ts';
import type { Turn } from './turns.ts';

/** What the proof needs from the rest of Hive. */
export interface CheckContext {
  /** The user's checkout, for git commands that only read or write objects. */
  root: string;
  settings: ProofSettings;
  /** How many mutants may count, and how long all runs on altered code may take. */
  mutation: { limit: number; budgetMs: number };
  /** What the workflows' command phases run. */
  phaseCommands: string[];
  /**
   * Lends a checkout of a commit that no agent has touched, prepared only by `setup` and `copy`.
   * Throws `SetupError` where `setup` fails on that commit.
   */
  withCheckout<Result>(commit: string, use: (directory: string) => Promise<Result>): Promise<Result>;
  /** Runs a command with the step's log, timeout and cancellation. Throws once the step is stopped. */
  run(job: Omit<Job, 'signal'>): Promise<Finished>;
  /** As `run`, for code that Hive has broken on purpose. Its output is not logged, and its signal ends it without an error. */
  runTrial(job: Job): Promise<Finished>;
  /** Runs `work` beside other runs of the project's checks, or with `alone` once none is under way. */
  inTurn<Result>(work: () => Promise<Result>, alone: boolean): Promise<Turn<Result>>;
  /** Told the names of what failed beside another run of the checks and not alone. */
  onCollision(names: string[]): void;
  /** A folder outside every checkout, removed after the step. */
  scratch: string;
  /** JSON that outlives the run. The key must name all that the value depends on. */
  cache: { get(key: string): unknown; set(key: string, value: unknown): void };
  /** Aborts when the step is stopped. */
  signal: AbortSignal;
  activity(text: string): void;
  /** Counts the time of `work` under this name, for the account of where a step's time went. */
  timed<Result>(what: string, work: () => Promise<Result>): Promise<Result>;
}
