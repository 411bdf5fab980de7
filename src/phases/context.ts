import type { Agent } from '../agents/agent.ts';
import type { Secrets } from '../config/secrets.ts';
import type { ProgressEvent, RecordedEvent } from '../core/events.ts';
import type { Project } from '../project.ts';
import type { RunSpec } from '../runs/spec.ts';
import type { Pool } from '../workspace/pool.ts';
import type { Seats } from '../workspace/seats.ts';

/** What all steps of a run share. */
export interface RunContext {
  project: Project;
  spec: RunSpec;
  secrets: Secrets;
  pool: Pool;
  seats: Seats;
  /** Agents that a program supplied, by name. */
  supplied: Record<string, Agent>;
  /** What the user said on resuming. */
  notes(): string[];
  /** Starts the checks on the base once, in the background. It never rejects. */
  baseline(): Promise<unknown>;
  emit(event: RecordedEvent | ProgressEvent): void;
}
