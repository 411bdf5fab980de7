import { openProject } from '../../../operations/project.ts';
import { hasEnded } from '../../../operations/runs/resume.ts';
import { pauseRun, tellRun } from '../../../operations/runs/steer.ts';
import type { GlobalOptions } from '../terminal.ts';
import { lines, present } from '../terminal.ts';
import { renderNext } from '../views/result.ts';

export async function tellCommand(
  run: string,
  words: string[],
  options: GlobalOptions & { now?: boolean },
): Promise<number> {
  const result = await tellRun(await openProject(options.C ?? '.'), run, words.join(' '), options.now);
  present(options, result, (shown) =>
    lines(
      `Noted. The executor of run ${shown.id} reads it before the run can succeed.`,
      shown.status !== 'running' && renderNext(shown),
    ),
  );
  return 0;
}

export async function pause(run: string, options: GlobalOptions): Promise<number> {
  const result = await pauseRun(await openProject(options.C ?? '.'), run);
  const isPaused = !hasEnded(result);
  present(options, result, (shown) =>
    lines(isPaused ? `Run ${shown.id} is paused.` : `Run ${shown.id} ended first: ${shown.status}.`, renderNext(shown)),
  );
  return isPaused ? 0 : 1;
}
