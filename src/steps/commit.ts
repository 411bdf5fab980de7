import { clip } from '../base/text/clip.ts';
import { plain } from '../base/text/plain.ts';
import type { Facts } from '../core/facts.ts';
import { failed, type Outcome, passed, rejected } from '../core/outcome.ts';
import { branchOf } from '../services/config/run-spec.ts';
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
  const { repository, spec } = step.context;
  await checkout.startCommit(facts.work.base, branchOf(spec));
  const job = {
    command: [
      'git',
      '-c',
      `core.hooksPath=${repository.hooksFolder}`,
      'commit',
      '-q',
      '--cleanup=whitespace',
      '-F',
      '-',
    ],
    cwd: checkout.directory,
    env: authorFallback(),
    input: message,
  };
  const { code, tail } = await step.run(job, 'git commit');
  const output = clip(tail.trim(), 4000);
  if (code === HOOK_REFUSED) {
    const reason = clip(plain(output).replace(/\s+/g, ' '), 400).replaceAll('\n', ' ') || 'It gave no reason.';
    return rejected('check_failed', `A commit hook refused the change: ${reason}`, output ? [{ message: output }] : []);
  }
  if (code !== 0) return failed('environment', `Git could not commit: ${output}`);
  return passed(await checkout.takeCommit());
}
