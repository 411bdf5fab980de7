import type { ProgressEvent, RecordedEvent } from '../core/events.ts';
import type { Project } from '../orchestration/project.ts';
import type { Agent } from '../services/agents/agent.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import type { Secrets } from '../services/config/secrets.ts';
import type { Seats } from '../services/workspace/agent-checkouts.ts';
import type { Pool } from '../services/workspace/pool.ts';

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
