import { UsageError } from '../../core/errors.ts';
import { currentBranch } from '../../services/workspace/repository.ts';

export async function branchToApplyTo(root: string): Promise<string> {
  const branch = await currentBranch(root);
  if (!branch) throw new UsageError('HEAD is detached. Switch to the branch that should get the change.');
  return branch;
}
