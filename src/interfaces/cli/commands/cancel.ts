import { openProject } from '../../../operations/project.ts';
import { cancelRun } from '../../../operations/runs/cancel.ts';
import { type GlobalOptions, present, tell } from '../terminal.ts';

export async function cancel(run: string, options: GlobalOptions): Promise<number> {
  const result = await cancelRun(await openProject(options.C ?? '.'), run, (event) => {
    if (event.type === 'notice') tell(event.text);
  });
  const isCancelled = result.status === 'cancelled';
  present(options, result, ({ id, status }) =>
    isCancelled ? `Run ${id} is cancelled.` : `Run ${id} had already ended: ${status}.`,
  );
  return isCancelled ? 0 : 1;
}
