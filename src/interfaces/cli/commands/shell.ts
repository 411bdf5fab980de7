import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { UsageError } from '../../../core/errors.ts';
import { openProject } from '../../../operations/project.ts';
import { editByHand, interactiveProgramOf, judgeEdits } from '../../../operations/runs/by-hand.ts';
import { exitCodeOf } from '../exit.ts';
import { runAndAskNext } from '../show-run.ts';
import type { GlobalOptions } from '../terminal.ts';
import { lines, present, tell } from '../terminal.ts';
import { tellActivity } from '../views/progress.ts';
import { renderNext } from '../views/result.ts';

export async function shell(run: string | undefined, options: GlobalOptions & { agent?: string }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const result = project.runs.find(run);
  const { command, env } = options.agent
    ? await interactiveProgramOf(project, options.agent)
    : { command: process.env.SHELL || process.env.ComSpec || 'sh', env: {} };

  function open(cwd: string): void {
    tell(
      `This is a checkout of run ${result.id}: ${cwd}\nLeave ${basename(command)} when you are done. Hive then tests and reviews what you changed.`,
    );
    // Ctrl-C is meant for the program in front, and must not end Hive.
    const ignore = (): void => {};
    process.on('SIGINT', ignore);
    const { error } = spawnSync(command, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['inherit', options.json ? 2 : 1, 2],
    });
    setImmediate(() => process.off('SIGINT', ignore));
    if (error) throw new UsageError(`Cannot start ${command}: ${error.message}`);
  }

  const work = await editByHand(project, result, open, { onEvent: tellActivity });
  if (work) return runAndAskNext(project, options, (controls) => judgeEdits(project, result, work, controls));
  present(options, result, (shown) =>
    lines(`Nothing was changed. Run ${shown.id} stays ${shown.status}.`, renderNext(shown)),
  );
  return exitCodeOf(result.status);
}
