import type { Leases } from '../base/store/leases.ts';
import type { ProgressEvent, RecordedEvent } from '../core/events.ts';
import type { Agent } from '../services/agents/agent.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import type { Config } from '../services/config/schema.ts';
import type { Secrets } from '../services/config/secrets.ts';
import type { CheckContext } from '../services/proof/context.ts';
import type { CheckTurns } from '../services/proof/lab/turns.ts';
import type { AgentCheckouts } from '../services/workspace/agent-checkouts.ts';
import type { Pool } from '../services/workspace/pool.ts';
import type { Repository } from '../services/workspace/repository.ts';
import type { MergeOutcome, MergeRequest } from './merge-request.ts';

/** What Hive needs to run commands in checkouts. Work that belongs to no run, such as `hive verify`, has only this. */
export interface StepContext {
  /** A run's id, or a word such as "merge". It names the logs and the borrowed checkouts. */
  id: string;
  title: string;
  repository: Repository;
  config: Config;
  secrets: Secrets;
  pool: Pool;
  /** Results of checks, which outlive the run. */
  cache: CheckContext['cache'];
  turns: CheckTurns;
  leases: Leases;
  logsFolder: string;
  emit(event: RecordedEvent | ProgressEvent): void;
}

/** What all steps of a run share. */
export interface RunContext extends StepContext {
  spec: RunSpec;
  checkouts: AgentCheckouts;
  /** Agents that a program supplied, by name. */
  supplied: Record<string, Agent>;
  /** Starts the checks on the base once, in the background. It never rejects. */
  surveyBase(): Promise<void>;
  mergeQueue: { merge(request: MergeRequest): Promise<MergeOutcome> };
}
