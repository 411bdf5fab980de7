import { firstLine } from '../../../base/text/clip.ts';
import { openProject } from '../../../operations/project.ts';
import { readDiagnostics } from '../../../services/board/diagnostics.ts';
import { type GlobalOptions, present, table } from '../terminal.ts';

export async function diagnostics(options: GlobalOptions): Promise<number> {
  const { diagnosticsFile } = await openProject(options.C ?? '.');
  present(options, readDiagnostics(diagnosticsFile), (entries) => {
    const columns = ['timestamp', 'run_id', 'phase', 'kind', 'error'];
    return (
      table(entries.map((entry) => columns.map((key) => firstLine(String(entry[key] ?? ''), 160)))) ||
      'No failure so far.'
    );
  });
  return 0;
}
