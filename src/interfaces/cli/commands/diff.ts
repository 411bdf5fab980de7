import type { DiffOptions } from '../../../operations/history/diff.ts';
import { diffOfRun, patchOfRun } from '../../../operations/history/diff.ts';
import { openProject, type Project } from '../../../operations/project.ts';
import { type GlobalOptions, paint, present, tell } from '../terminal.ts';

const STYLES = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' } as const;

function colour(diff: string): string {
  return diff.replace(/^[-+@d].*/gm, (line) => paint(STYLES[line[0] as keyof typeof STYLES], line));
}

export async function printDiff(
  project: Project,
  name: string | undefined,
  options: GlobalOptions & Pick<DiffOptions, 'last'>,
): Promise<void> {
  const { last } = options;
  // Piped, it is a patch, byte for byte.
  const change =
    options.json || process.stdout.isTTY
      ? await diffOfRun(project, name, { last })
      : await patchOfRun(project, name, { last });
  if (Buffer.isBuffer(change)) process.stdout.write(change);
  else present(options, change, ({ diff }) => colour(diff));
  if ((Buffer.isBuffer(change) ? change : change.diff).length === 0) tell('There is no change to show.');
}

export async function diff(
  name: string | undefined,
  options: GlobalOptions & Pick<DiffOptions, 'last'>,
): Promise<number> {
  await printDiff(await openProject(options.C ?? '.'), name, options);
  return 0;
}
