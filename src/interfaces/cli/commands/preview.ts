import { previewApp } from '../../../operations/preview.ts';
import { openProject } from '../../../operations/project.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, paint, present, tell } from '../terminal.ts';
import { tellActivity } from '../views/progress.ts';

export async function preview(name: string | undefined, options: GlobalOptions): Promise<number> {
  await previewApp(await openProject(options.C ?? '.'), name, {
    signal: stopSignal(),
    onEvent: tellActivity,
    onReady(started) {
      present(options, started, ({ url, commit }) => `${commit.slice(0, 8)} runs at ${paint('cyan', url)}`);
      tell('It has a copy of the sample data. Ctrl-C stops it.');
    },
  });
  return 0;
}
