import type { Finished, Job } from '../../base/process/run.ts';
import type { Repository } from '../workspace/repository.ts';
import type { RunningSettings } from './settings.ts';

/** A prepared checkout, with the variables for all that runs in it. */
export interface Place {
  directory: string;
  env: Record<string, string>;
}

/** What services and the application need from the rest of Hive. */
export interface AppContext {
  repository: Repository;
  settings: RunningSettings & { setup?: string; copy: string[]; sandbox?: unknown };
  /** A folder outside every checkout, removed after the step. */
  scratch: string;
  /** For a command, and for a server to become ready. */
  timeMs: number;
  signal: AbortSignal;
  cache: { get(key: string): unknown; set(key: string, value: unknown): void };
  /** Runs one of the project's commands until it ends or its signal fires. */
  run(job: Job): Promise<Finished>;
  log(text: string): void;
  activity(text: string): void;
  /** Lends a prepared checkout beside which nothing runs yet. Throws `SetupError` where `setup` fails. */
  withPlace<Result>(commit: string, use: (place: Place) => Promise<Result>): Promise<Result>;
}
