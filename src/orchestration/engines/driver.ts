import type { Ending } from '../../core/ending.ts';
import { interpret } from '../../core/interpreter.ts';
import type { Config } from '../../services/config/schema.ts';
import type { RunContext } from '../../steps/context.ts';
import type { Project } from '../project.ts';
import { LocalEngine } from './local.ts';

export interface Driven {
  /** Null if the run was stopped, by the signal or by someone at the engine. */
  ending: Ending | null;
  /** Set where the base was checked on another machine. */
  baseIsRed?: boolean;
}

/** What the owner of a run needs of an engine. */
export interface Driver {
  /** Takes the run to its next ending. Once the signal fires it may reject instead, with nothing left running. */
  drive(context: RunContext, signal: AbortSignal): Promise<Driven>;
  /** Ends what a run that had no owner has under way on other machines. */
  recall(context: RunContext): Promise<void>;
}

const LOCAL: Driver = {
  async drive(context, signal) {
    const { workflow, given, config } = context.spec;
    return { ending: await interpret(new LocalEngine(context, signal), workflow, given, config.limits) };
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
  if (engine?.type !== 'temporal') return work(LOCAL);
  (await import('./temporal/packages.ts')).requirePackages();
  return (await import('./temporal/owner/station.ts')).withStation(project, engine, work);
}
