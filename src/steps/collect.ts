import { type Failed, failed, type Rejected, rejected } from '../core/outcome.ts';
import type { Work } from '../core/schemas/facts.ts';
import { type Checkout, OversizedError } from '../services/workspace/checkout.ts';
import { fields, git, tryGit } from '../services/workspace/git.ts';
import type { RunContext } from './context.ts';

async function filesHolding(
  root: string,
  tree: string,
  pattern: string[],
  paths: string[],
  input?: string,
): Promise<string[]> {
  const { stdout } = await tryGit(root, ['--literal-pathspecs', 'grep', '-lz', ...pattern, tree, '--', ...paths], {
    input,
  });
  return fields(stdout).map((match) => match.slice(tree.length + 1));
}

/** Refuses a tree that adds the value of a secret. One that the base already holds is no secret. */
async function findLeak(
  { repository, secrets }: RunContext,
  base: string,
  tree: string,
): Promise<Rejected | undefined> {
  if (secrets.unmistakable.length === 0) return undefined;
  const patch = await git(repository.root, ['diff-tree', '-p', '--text', '-U0', base, tree]);
  const holding = (where: string, value: string): Promise<string[]> =>
    filesHolding(repository.root, where, ['-F', '-f', '-'], [], value);
  for (const value of secrets.unmistakable.filter((secret) => patch.includes(secret))) {
    if ((await holding(base, value)).length > 0) continue;
    const findings = (await holding(tree, value)).map((file) => ({ file, message: 'Holds the value of a secret.' }));
    return rejected(
      'check_failed',
      'The change held a secret, and was discarded. Read secrets from the environment.',
      findings,
    );
  }
  return undefined;
}

/** The tree of an agent's files, or why they cannot be kept, not even as a draft. */
export async function collectWork(
  context: RunContext,
  checkout: Checkout,
  base: string,
): Promise<string | Rejected | Failed> {
  if (!checkout.reattach()) return failed('crash', "The agent's checkout was removed while it worked.");
  try {
    const tree = await checkout.snapshot();
    return (await findLeak(context, base, tree)) ?? tree;
  } catch (error) {
    if (error instanceof OversizedError) return rejected('check_failed', `${error.message} The change was discarded.`);
    throw error;
  }
}

export async function findConflictMarkers(
  root: string,
  { conflicts }: Work,
  tree: string,
): Promise<Rejected | undefined> {
  const files = conflicts?.length ? await filesHolding(root, tree, ['-E', '^(<{7}|>{7}) '], conflicts) : [];
  const findings = files.map((file) => ({ file, message: 'Still holds conflict markers.' }));
  return files.length > 0 ? rejected('conflict', 'The merge conflict is not resolved.', findings) : undefined;
}
