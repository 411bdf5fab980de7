import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent } from './files.ts';
import { tryGit } from './git.ts';
import { type Change, parseStatus, STATUS } from './status.ts';
import { holdsCommit, type Submodule } from './submodules.ts';

/** Something done inside a submodule, which no commit of the project can hold. */
export interface SubmoduleEdit {
  submodule: string;
  /** The changed files, from the top of the checkout. Empty if a commit was made there. */
  files: string[];
}

async function ask(directory: string, args: string[]): Promise<string> {
  const options = { encoding: 'latin1' } as const;
  return (await tryGit(directory, ['--git-dir=.git', '-c', 'core.fsmonitor=false', ...args], options)).stdout;
}

/** Whether others can get the commit that is checked out: a remote's branch holds it, or the user's copy does. */
async function isShared({ directory, files }: Submodule, head: string): Promise<boolean> {
  if (files && (await holdsCommit(files.source.gitFolder, head))) return true;
  return Boolean(await ask(directory, ['for-each-ref', '--count=1', '--contains', head, 'refs/remotes']));
}

async function changesIn(submodule: Submodule, isMoved: boolean): Promise<Pick<Change, 'path' | 'kind'>[]> {
  const { directory, files } = submodule;
  if (files && !isMoved) return files.changes('all');
  if (existsSync(join(directory, '.git'))) return parseStatus(await ask(directory, [...STATUS, '-uall']));
  return listIfPresent(directory).map((path) => ({ path, kind: 'untracked' }));
}

/**
 * Looks into each submodule. `moved` are the paths of those whose HEAD is not the pinned commit, and of new ones.
 * Moving a submodule to a commit that others can get is ordinary work.
 */
export async function findSubmoduleEdits(
  submodules: Submodule[],
  moved: string[],
  counts: (untracked: string) => boolean,
): Promise<SubmoduleEdit[]> {
  const edits: SubmoduleEdit[] = [];
  for (const submodule of submodules.filter(({ directory }) => listIfPresent(directory).length > 0)) {
    const { path, directory } = submodule;
    // What is nested in a submodule that has moved has moved with it.
    const isMoved = moved.some((other) => `${path}/`.startsWith(`${other}/`));
    const files = (await changesIn(submodule, isMoved))
      .map((change) => ({ ...change, path: `${path}/${change.path}` }))
      .filter((change) => change.kind !== 'untracked' || counts(change.path))
      .map((change) => change.path);
    const head = isMoved && (await ask(directory, ['rev-parse', 'HEAD'])).trim();
    if (files.length > 0 || (head && !(await isShared(submodule, head)))) edits.push({ submodule: path, files });
  }
  return edits;
}
