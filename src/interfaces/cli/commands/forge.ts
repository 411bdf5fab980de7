import type { ProposedRun } from '../../../operations/forge.ts';
import { proposeRun, syncBoard } from '../../../operations/forge.ts';
import { openProject } from '../../../operations/project.ts';
import { exitCodeOf } from '../exit.ts';
import { type GlobalOptions, lines, paint, present, table, tell } from '../terminal.ts';
import { renderNext, renderOutcome } from '../views/result.ts';

/** Prints a run's result with what became of its pull request. */
export function presentWithPull(result: ProposedRun, options: GlobalOptions): number {
  present(options, result, ({ pullRequest, error, ...shown }) =>
    lines(
      '',
      renderOutcome(shown),
      pullRequest
        ? `${pullRequest.draft ? 'Draft pull request' : 'Pull request'}: ${paint('cyan', pullRequest.url)}`
        : lines(`No pull request was opened or updated. ${error ?? ''}`.trim(), !error && renderNext(shown)),
      pullRequest?.warning,
    ),
  );
  return result.error ? 1 : exitCodeOf(result.status);
}

export async function pr(run: string | undefined, options: GlobalOptions): Promise<number> {
  return presentWithPull(await proposeRun(await openProject(options.C ?? '.'), run), options);
}

export async function sync(options: GlobalOptions & { label?: string }): Promise<number> {
  const { label, report } = await syncBoard(await openProject(options.C ?? '.'), {
    label: options.label,
    onNotice: tell,
  });
  present(options, report, ({ added, filed, closed, ignored }) => {
    const rows = [
      ...added.map(({ task, issue, title }) => ['added', task, `#${issue}`, title]),
      ...filed.map(({ task, issue, title }) => ['filed', task, `#${issue}`, title]),
      ...closed.map((task) => ['closed', task, '', 'Its issue was closed.']),
      ...ignored.map((issue) => [
        'ignored',
        '',
        `#${issue}`,
        'Nobody with write access wrote it, or labelled it since its last edit.',
      ]),
    ];
    return table(rows) || `No new issue has the label "${label}".`;
  });
  return 0;
}
