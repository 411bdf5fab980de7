import { clip } from '../base/text/clip.ts';
import { plain } from '../base/text/plain.ts';
import type { Facts } from '../core/facts.ts';
import { failed, type Outcome, passed, rejected } from '../core/outcome.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import { authorFallback } from '../services/workspace/git.ts';
import type { Step } from './step.ts';

/** Git exits with 1 when a hook says no, and with 128 when it cannot sign or write. */
const HOOK_REFUSED = 1;

function wrap(text: string): string {
  return text.replace(/^(?![ \t]).{73,}$/gm, (line) => line.replace(/(.{1,72})(?: +|$)/g, '$1\n').trimEnd());
}

function commitMessage(step: Step, { plan }: Facts, reply: string): string {
  const { spec, secrets } = step.context;
  const subject = (spec.subject ?? spec.title).replace(/\.$/, '');
  const paragraphs = [
    !spec.subject && spec.task.trim() !== spec.title && clip(spec.task.trim(), 1000),
    plan?.summary,
    clip(reply, 2000),
  ];
  const body = paragraphs.flatMap((text) => (text ? wrap(plain(text)) : []));
  return secrets.hide(`${[subject, ...body, `Hive-Run: ${spec.id}`].join('\n\n')}\n`);
}

/** Commits what is staged as one commit on the base, through the hooks of the user's checkout. */
export async function commitWork(
  step: Step,
  checkout: Checkout,
  facts: Facts,
  reply: string,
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
    input: commitMessage(step, facts, reply),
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
