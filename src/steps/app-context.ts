import { join } from 'node:path';
import { runConfined } from '../base/process/confine/index.ts';
import { type Finished, type Job, runProcess } from '../base/process/run.ts';
import type { AppContext } from '../services/app/context.ts';
import { dataFolderOf } from '../services/app/variables.ts';
import { durationMs } from '../services/config/values.ts';
import type { StepContext } from './context.ts';

interface StepTools extends Pick<AppContext, 'scratch' | 'signal' | 'activity' | 'withPlace'> {
  context: StepContext;
  log: { write(text: string): void };
}

export function appContextOf({ context, log, ...tools }: StepTools): AppContext {
  const { repository, config, cache } = context;
  const { sandbox } = config;
  /** No browser could reach a server in the sandbox, so with one the application is confined as a probe is. */
  function run(job: Job): Promise<Finished> {
    if (!sandbox) return runProcess(job);
    const write = [job.cwd, dataFolderOf(job.cwd), ...((typeof sandbox === 'object' && sandbox.write) || [])];
    return runConfined(job, { settings: config.confine || true, write, caches: join(tools.scratch, 'caches') });
  }
  return {
    ...tools,
    repository,
    settings: config,
    cache,
    run,
    timeMs: durationMs(config.limits.stepTimeout),
    log: (text) => log.write(text),
  };
}
