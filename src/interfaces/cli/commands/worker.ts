import { openProject } from '../../../operations/project.ts';
import { runWorker } from '../../../operations/worker.ts';
import { secondStopSignal, stopSignal } from '../exit.ts';
import { type GlobalOptions, present, tell } from '../terminal.ts';
import { showProgress } from '../views/progress.ts';

export async function worker(
  options: GlobalOptions & { jobs: number; agent?: string[]; checks: boolean },
): Promise<number> {
  const { jobs, agent: agents, checks } = options;
  const project = await openProject(options.C ?? '.');
  const { onEvent, onNotice, close } = await showProgress({ manyRuns: true });
  const drain = stopSignal();
  drain.addEventListener('abort', () => onNotice('It ends after the steps that it has. Ctrl-C again hands them back.'));
  const info = await runWorker(project, {
    ...{ jobs, agents, checks, onEvent, onNotice, drain, stop: secondStopSignal() },
    onReady(ready, queue) {
      const steps = [...ready.agents, ...(checks ? ['the checks'] : [])].join(', ');
      tell(`Worker ${ready.name} is ready on ${queue}. It takes the steps of ${steps}, ${jobs} at a time.`);
    },
  }).finally(close);
  present(options, info, ({ name }) => `Worker ${name} has stopped.`);
  return 0;
}
