import { type Cleaned, type Cleaning, clean as cleanUp } from '../../../operations/clean/clean.ts';
import { openProject } from '../../../operations/project.ts';
import { type GlobalOptions, indent, lines, paint, present, table } from '../terminal.ts';

function renderCleaned({ dryRun, removed, unmerged, notices }: Cleaned): string {
  const rows = removed.map(({ kind, name }) => [kind, name]);
  return lines(
    rows.length === 0
      ? 'Nothing to remove.'
      : lines(paint('bold', dryRun ? 'Would remove' : 'Removed'), indent(table(rows))),
    ...notices,
    unmerged.length > 0 &&
      lines(`${paint('bold', 'Kept, since it is not merged')} (--unmerged drops it)`, indent(unmerged.join('\n'))),
  );
}

export async function clean(options: GlobalOptions & Cleaning): Promise<number> {
  present(options, await cleanUp(await openProject(options.C ?? '.'), options), renderCleaned);
  return 0;
}
