import { firstLine } from '../../../base/text/clip.ts';
import { openProject } from '../../../operations/project.ts';
import { listFailures } from '../../../operations/reports/failures.ts';
import { type GlobalOptions, present, table } from '../terminal.ts';

export async function diagnostics(options: GlobalOptions): Promise<number> {
  present(options, listFailures(await openProject(options.C ?? '.')), (entries) => {
    const columns = ['timestamp', 'run_id', 'phase', 'agent', 'kind', 'error'];
    return (
      table(entries.map((entry) => columns.map((key) => firstLine(String(entry[key] ?? ''), 160)))) ||
      'No failure so far.'
    );
  });
  return 0;
}
