import type { Project } from '../../orchestration/project/project.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { receiptOfCommit } from '../../services/receipts/storage.ts';
import { fields, git } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';

/** What a branch, such as the loop's, would bring onto the current one. */
export interface ShownBranch {
  branch: string;
  /** Its merge base with HEAD. */
  base: string;
  commit: string;
  /** Oldest first, without merges. `run` is null for a commit that Hive did not make. */
  commits: { commit: string; subject: string; run: string | null }[];
  receipt: Receipt | null;
}

/** Undefined if the name is a run's, or no branch's. */
export async function showBranch({ root, runs }: Project, branch?: string): Promise<ShownBranch | undefined> {
  const commit = branch && !runs.has(branch) && (await resolveCommit(root, `refs/heads/${branch}`));
  if (!commit) return undefined;
  const base = await git(root, ['merge-base', 'HEAD', commit]);
  const format = '--format=%H%n%s%n%(trailers:key=Hive-Run,valueonly)';
  const listed = await git(root, [
    'log',
    '-z',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    format,
    `HEAD..${commit}`,
  ]);
  const commits = fields(listed).map((entry) => {
    const [one = '', subject = '', run] = entry.split('\n');
    return { commit: one, subject, run: run || null };
  });
  return { branch, base, commit, commits, receipt: (await receiptOfCommit(root, commit)) ?? null };
}
