import { UsageError } from '../core/errors.ts';
import { layerAt } from '../services/config/at-commit.ts';
import { loadOwnLayer } from '../services/config/load.ts';
import { type Grant, grantsOf, programGrants, trust } from '../services/config/trust.ts';
import { resolveCommit } from '../services/workspace/repository.ts';
import type { Project } from './project.ts';

export { describeGrants, trust, UntrustedError } from '../services/config/trust.ts';

/** Trusts the settings of the working tree, or of `ref`. Returns what that allows. */
export async function trustRepository({ root }: Project, ref?: string): Promise<{ root: string; grants: Grant[] }> {
  const commit = ref && (await resolveCommit(root, ref));
  if (ref !== undefined && !commit)
    throw new UsageError(`"${ref}" is not a commit.`, {
      inTerminal: 'Name a branch, a tag or a commit of this clone.',
    });
  const layers = await (commit ? layerAt(root, commit) : loadOwnLayer(root));
  const grants = [...layers.flatMap(({ values }) => grantsOf(values)), ...(await programGrants(root, commit))];
  trust(root, grants);
  return { root, grants };
}
