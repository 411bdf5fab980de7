import { clip } from '../base/text/clip.ts';
import type { Facts } from '../core/facts.ts';
import { failed, type Outcome, passed, rejected } from '../core/outcome.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import { authorFallback } from '../services/workspace/git.ts';
import type { Step } from './step.ts';

/** Git exits with 1 when a hook says no, and with 128 when it cannot sign or write. */
const HOOK_REFUSED = 1;

/** Commits what is staged as one commit on the base, through the hooks of the user's checkout. */
export async function commitWork(
  step: Step,
  checkout: Checkout,
  facts: Facts,
  message: string,
): Promise<Outcome<{ commit: string; tree: string }>> {
  const { args, env } = checkout.gitContext;
  const settings = [`core.hooksPath=${step.context.repository.hooksFolder}`, 'maintenance.auto=false', 'gc.auto=0'];
  await checkout.detachAt(facts.work.base);
  const job = {
    command: [
      'git',
      ...args,
      ...settings.flatMap((setting) => ['-c', setting]),
      'commit',
      '-q',
      '--cleanup=whitespace',
      '-F',
      '-',
    ],
    cwd: checkout.directory,
    env: { ...env, ...authorFallback() },
    input: message,
  };
  const { code, tail } = await step.run(job, 'git commit');
  const output = clip(tail.trim(), 4000);
  if (code === HOOK_REFUSED)
    return rejected('check_failed', 'A commit hook refused the change.', [{ message: output }]);
  if (code !== 0) return failed('environment', `Git could not commit: ${output}`);
  checkout.shareIndex();
  // A hook may have staged changes of its own.
  const [commit = '', tree = ''] = (await checkout.git(['rev-parse', 'HEAD', 'HEAD^{tree}'])).split('\n');
  return passed({ commit, tree });
}
