import { interpret } from '../../core/interpreter.ts';
import type { Config } from '../../services/config/schema.ts';
import { requireTrust } from '../../services/config/trust.ts';
import type { Project } from '../project/project.ts';
import { LocalEngine } from './local.ts';
import type { Driver } from './run-context.ts';
import { withTemporalDriver } from './temporal/index.ts';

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
  await requireTrust(project.root, { engine });
  return engine?.type === 'temporal' ? withTemporalDriver(project, engine, work) : work(LOCAL);
}
