import { execFileSync } from 'node:child_process';
import type { RunResult } from '../../../core/schemas/run.ts';
import { openProject, type Project } from '../../../operations/project.ts';
import { diffArguments } from '../../../orchestration/runs/inspect.ts';
import { git } from '../../../services/workspace/git.ts';
import { type GlobalOptions, paint, present, tell } from '../terminal.ts';

const STYLES = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' } as const;

function colour(diff: string): string {
  return diff.replace(/^[-+@d].*/gm, (line) => paint(STYLES[line[0] as keyof typeof STYLES], line));
}

export async function printDiff(
  { root }: Project,
  { id, base, commit }: RunResult,
  options: GlobalOptions,
): Promise<void> {
  const args = diffArguments({ base, commit });
  if (!commit) tell(`Run ${id} has no commit.`);
  if (options.json || process.stdout.isTTY)
    present(options, { base, commit, diff: await git(root, args) }, ({ diff }) => colour(diff));
  // Piped, it is a patch, byte for byte.
  else
    process.stdout.write(
      execFileSync('git', [...args, '--binary'], { cwd: root, maxBuffer: Number.POSITIVE_INFINITY }),
    );
}

export async function diff(run: string | undefined, options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  await printDiff(project, project.runs.find(run), options);
  return 0;
}
