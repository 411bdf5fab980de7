import { UsageError } from '../../core/errors.ts';
import { currentBranch } from '../../services/workspace/repository.ts';

export async function branchToApplyTo(root: string, expected?: string): Promise<string> {
  const branch = await currentBranch(root);
  if (!branch) throw new UsageError('HEAD is detached. Switch to the branch that should get the change.');
  if (expected !== undefined && expected !== branch)
    throw new UsageError(`You are on ${branch} now, and no longer on ${expected}. Nothing was applied.`);
  return branch;
}
