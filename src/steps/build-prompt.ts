import { bullets } from '../base/text/findings.ts';
import type { StepRequest } from '../core/engine.ts';
import { asksForAnswer } from '../core/intent.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import { composePrompt, describePlan, describeRejection, section } from './prompt.ts';
import type { Step } from './step.ts';

const CHANGE = `You are the executor in a team of coding agents. Do the task below by changing the files in the current \
folder, which is a checkout made for you. Follow the repository's conventions, and its AGENTS.md if it has one.

- Do the whole task, and nothing beyond it. Add tests for what you change; if the project has no test command, add one.
- Do not commit. Hive commits the files as you leave them; ignored files are not part of the work.
- Hive then runs the project's checks itself on a clean checkout, and a reviewer reads the diff. Saying that the \
tests pass counts for nothing, so run them.
- Hive also runs the original tests and test configuration against your code. Skipping, deleting or weakening a test \
will not pass, nor will code that special-cases the tests. If the task really changes what a test must expect, \
change it and say why: that needs approval by name.`;

const ANSWER = `You are the executor in a team of coding agents. The task below asks for an answer, so your reply is \
the result: make it complete, and support it with what you read in the repository in the current folder, naming \
files and lines. Say what you could not confirm. Change no file unless the task asks for one. A reviewer will check \
your answer against the code.`;

const BLOCKED = `If you cannot go on without a person (a decision, a credential, a task that contradicts itself), do \
not guess and do not fake it. End your reply with {"status": "blocked", "reason": "what you need to know"}.`;

const CHANGE_REPLY = `Reply with a few plain sentences on what the whole change does and why; they become the commit \
message. If the code already does what the task asks, change nothing and end your reply with \
{"status": "unchanged", "reason": "how you know"}.
${BLOCKED}`;

const PROVE = 'The change counts only with a test that fails on the old code and passes on yours.';

function checksOf({ config }: RunSpec): string {
  const checks = Object.values(config.checks ?? {});
  return bullets(checks.map((check) => (typeof check === 'string' ? check : check.run)));
}

export function buildPrompt(step: Step, request: StepRequest): string {
  const { spec } = step.context;
  const { work, plan, rejections } = request.facts;
  const rejection = rejections.at(-1);
  const answers = asksForAnswer(spec.intent);
  const material = [
    spec.prove && PROVE,
    section('task', spec.task),
    section('plan', plan && describePlan(plan)),
    !answers && section('checks', checksOf(spec)),
    work.commit !== work.base && `The checkout already holds work on this task ("git diff ${work.base}"). Build on it.`,
    section('last_reply_on_this_task', work.reply),
    section('why_it_was_sent_back', rejection && describeRejection(rejection)),
    rejection && 'Mend the cause of each finding. If one is mistaken, say why in your reply.',
  ];
  return composePrompt(step, request, {
    role: answers ? ANSWER : CHANGE,
    material,
    reply: answers ? BLOCKED : CHANGE_REPLY,
  });
}
