import { listRuns } from '../../../operations/history/runs.ts';
import { openProject } from '../../../operations/project.ts';
import { type GlobalOptions, lines, present } from '../terminal.ts';
import { renderRuns } from '../views/runs.ts';

const SHOWN = 20;

export async function runs(options: GlobalOptions & { limit?: number }): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const limit = options.limit ?? (options.json ? undefined : SHOWN);
  present(options, listRuns(project, { limit }), (results) => {
    if (results.length === 0) return 'No run yet. Start one with: hive "your task"';
    return lines(renderRuns(results), results.length === limit && 'Older runs: hive runs --limit N');
  });
  return 0;
}
