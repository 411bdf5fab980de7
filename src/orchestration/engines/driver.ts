import type { Ending } from '../../core/ending.ts';
import { interpret } from '../../core/interpreter.ts';
import type { Config } from '../../services/config/schema.ts';
import type { Project } from '../project/project.ts';
import { LocalEngine } from './local.ts';
import type { EngineContext } from './run-context.ts';
import { withTemporalDriver } from './temporal/index.ts';

/** What the owner of a run needs of an engine. */
export interface Driver {
  /**
   * Takes the run to its next ending, or gives null if the run was stopped, by the signal or by someone at the engine.
   * Once the signal fires it may reject instead, with nothing left running.
   */
  drive(context: EngineContext, signal: AbortSignal): Promise<Ending | null>;
  /** Ends what a run that had no owner has under way on other machines. */
  recall(context: EngineContext): Promise<void>;
}

const LOCAL: Driver = {
  drive(context, signal) {
    const { workflow, given, config } = context.spec;
    return interpret(new LocalEngine(context, signal), workflow, given, config.limits);
  },
  // A dead owner's processes are swept by whoever claims its run.
  recall: () => Promise.resolve(),
};

/** Fails before `work` starts if the configured engine cannot be used. */
export async function withDriver<Result>(
  project: Project,
  { engine }: Config,
  work: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  return engine?.type === 'temporal' ? withTemporalDriver(project, engine, work) : work(LOCAL);
}
