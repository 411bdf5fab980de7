import { UsageError } from '../../core/errors.ts';
import type { Notice } from '../../core/events.ts';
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
  notices: (Notice | string)[];
}

/** Hive reads its settings from the checkout anyway, so an edit to them is no part of a run's change. */
const SETTINGS_FILES = ['hive.y*ml'];

export async function startPointOf(root: string, { from, dirty }: StartOptions): Promise<StartPoint> {
  if (from !== undefined && dirty)
    throw new UsageError('A run starts from the working tree or from a commit, not both.', {
      inTerminal: 'Leave out --dirty or --from.',
    });
  const [head, isDirty] = await Promise.all([workAtHead(root), from === undefined && hasUncommittedChanges(root)]);
  if (from !== undefined) {
    const commit = await resolveCommit(root, from);
    const work = commit && (await workAt(root, commit));
    if (!work)
      throw new UsageError(`"${from}" is not a commit to start from.`, {
        inTerminal: 'Name a branch, a tag or a commit of this clone.',
      });
    return { work, notices: [] };
  }
  if (!isDirty) return { work: head, notices: [] };
  const leftOut = {
    text: 'Your uncommitted changes are left out: the run starts from HEAD.',
    inTerminal: '--dirty takes them along.',
  };
  if (!dirty) return { work: head, notices: [leftOut] };
  const work = await withUncommitted(root, head, 'Draft: uncommitted work', SETTINGS_FILES);
  return { work, uncommitted: work.tree, notices: [] };
}
