import { UsageError } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { hasUncommittedChanges, resolveCommit, workAt, workAtHead } from '../../services/workspace/repository.ts';
import { withUncommitted } from '../../services/workspace/working-tree.ts';

export interface StartOptions {
  /** The commit or branch to start from; HEAD by default. */
  from?: string;
  /** Starts from the working tree. The base is HEAD, so the proof covers the uncommitted work too. */
  dirty?: boolean;
}

export interface StartPoint extends Pick<RunSpec, 'uncommitted'> {
  work: Work;
  notices: string[];
}

/** Hive reads its settings from the checkout anyway, so an edit to them is no part of a run's change. */
const SETTINGS_FILES = ['hive.y*ml'];

export async function startPointOf(root: string, { from, dirty }: StartOptions): Promise<StartPoint> {
  if (from !== undefined && dirty)
    throw new UsageError('--dirty starts from the working tree, so it cannot take --from.');
  const [head, isDirty] = await Promise.all([workAtHead(root), from === undefined && hasUncommittedChanges(root)]);
  if (from !== undefined) {
    const commit = await resolveCommit(root, from);
    const work = commit && (await workAt(root, commit));
    if (!work) throw new UsageError(`--from: "${from}" is not a commit.`);
    return { work, notices: [] };
  }
  if (!isDirty) return { work: head, notices: [] };
  const leftOut = 'Your uncommitted changes are left out: the run starts from HEAD. --dirty takes them along.';
  if (!dirty) return { work: head, notices: [leftOut] };
  const work = await withUncommitted(root, head, 'Draft: uncommitted work', SETTINGS_FILES);
  return { work, uncommitted: work.tree, notices: [] };
}
