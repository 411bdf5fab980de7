import { setTimeout as sleep } from 'node:timers/promises';
import { plain } from '../../../base/text/plain.ts';
import type { StepLogText } from '../../../operations/history/logs.ts';
import { logsOfRun } from '../../../operations/history/logs.ts';
import { openProject } from '../../../operations/project.ts';
import { type GlobalOptions, paint, present } from '../terminal.ts';

const FOLLOW_MS = 300;

export async function logs(
  run: string | undefined,
  options: GlobalOptions & { phase?: string; follow?: boolean },
): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const { id } = project.runs.find(run);
  const read = (): StepLogText[] => logsOfRun(project, id, options.phase);
  const printed = new Map<string, number>();
  let last: string | undefined;
  function printNew({ key, phase, agent, text }: StepLogText): void {
    const fresh = text.slice(printed.get(key));
    if (!fresh) return;
    if (key !== last) process.stdout.write(`${paint('bold', `\n== ${phase} ${agent ?? ''}`.trimEnd())}\n`);
    process.stdout.write(plain(fresh));
    printed.set(key, text.length);
    last = key;
  }

  while (options.follow && project.runs.find(id).status === 'running') {
    if (!options.json) read().forEach(printNew);
    await sleep(FOLLOW_MS);
  }
  if (!options.json) read().forEach(printNew);
  present(options, options.json ? read() : [], () => (last ? '' : `Run ${id} has no log.`));
  return 0;
}
