import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { suggest } from '../../../base/text/nearest.ts';
import { plain } from '../../../base/text/plain.ts';
import { UsageError } from '../../../core/errors.ts';
import { phasesOf } from '../../../core/workflow.ts';
import { openProject, type Project } from '../../../operations/project.ts';
import { logFileOf } from '../../../steps/log.ts';
import { type GlobalOptions, paint, present } from '../terminal.ts';

interface StepLogText {
  key: string;
  phase: string;
  agent: string | null;
  text: string;
}

const FOLLOW_MS = 300;

function readLogs({ history, logsFolder }: Project, run: string): StepLogText[] {
  const steps = [{ key: 'base', phase: 'base', agent: null }, ...history.find(run, 'step.started')];
  return [...new Map(steps.map((step) => [step.key, step])).values()].flatMap(({ key, phase, agent }) => {
    const file = logFileOf(logsFolder, run, key);
    return existsSync(file) ? { key, phase, agent, text: readFileSync(file, 'utf8') } : [];
  });
}

export async function logs(
  run: string | undefined,
  options: GlobalOptions & { phase?: string; follow?: boolean },
): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const { id } = project.runs.find(run);
  const phases = ['base', ...new Set(phasesOf(project.runs.spec(id).workflow).map(({ name }) => name))];
  if (options.phase && !phases.includes(options.phase)) {
    throw new UsageError(`Run ${id} has no phase "${options.phase}". ${suggest(options.phase, phases)}`);
  }
  const read = (): StepLogText[] => readLogs(project, id).filter(({ phase }) => phase === (options.phase ?? phase));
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
