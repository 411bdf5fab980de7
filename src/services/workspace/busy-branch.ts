import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BusyBranchError } from '../../core/errors.ts';
import { listIfPresent, readIfPresent } from './files.ts';
import { commonFolderOf, gitFolderOf } from './git-folders.ts';
import { linkedWorktrees } from './records.ts';

/** During these HEAD is detached, and a line of the file names the branch that git will return to or move. */
const NAMING_FILES = {
  'rebase-merge/head-name': 'rebased',
  'rebase-merge/update-refs': 'rebased',
  'rebase-apply/head-name': 'rebased',
  BISECT_START: 'bisected',
};
/** During these the branch stays checked out. */
const MARKING_FILES = {
  MERGE_HEAD: 'merged into',
  CHERRY_PICK_HEAD: 'cherry-picked onto',
  REVERT_HEAD: 'reverted',
  'rebase-apply/applying': 'patched by "git am"',
};

function operationOn(root: string, branch: string, checkout?: string): string | undefined {
  const common = commonFolderOf(gitFolderOf(root));
  const hives = linkedWorktrees(common).map(({ path }) => path);
  const linked = listIfPresent(join(common, 'worktrees')).map((name) => join(common, 'worktrees', name));
  for (const folder of [common, ...linked.filter((path) => !hives.includes(path))]) {
    for (const [file, operation] of Object.entries(NAMING_FILES)) {
      const lines = readIfPresent(join(folder, file))?.split('\n') ?? [];
      if (lines.includes(branch) || lines.includes(`refs/heads/${branch}`)) return operation;
    }
  }
  if (!checkout) return undefined;
  return Object.entries(MARKING_FILES).find(([file]) => existsSync(join(gitFolderOf(checkout), file)))?.[1];
}

/** Throws `BusyBranchError` if git is halfway through work on the branch. `checkout` is where it is checked out. */
export function requireIdleBranch(root: string, branch: string, checkout?: string): void {
  const operation = operationOn(root, branch, checkout);
  if (operation)
    throw new BusyBranchError(`${branch} is being ${operation}, so Hive does not move it. Finish or abort that first.`);
}
