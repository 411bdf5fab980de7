import { clip, firstLine } from '../base/text/clip.ts';
import { bullets } from '../base/text/findings.ts';
import { formatPlan } from '../base/text/plan.ts';
import type { StepRequest } from '../core/engine.ts';
import type { Facts, Rejection } from '../core/facts.ts';
import { asksForAnswer } from '../core/intent.ts';
import { phasesOf } from '../core/workflow.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import { findChecks } from '../services/proof/checks.ts';
import { openTree } from '../services/source/tree.ts';
import { git } from '../services/workspace/git.ts';
import { describeRunning } from './app-prompt.ts';
import { composePrompt, describeMessage, describeRejection, section } from './prompt.ts';
import type { Step } from './step.ts';

const CHANGE = `You are the executor in a team of coding agents. Do the task below by changing the files in the current \
folder, which is a checkout made for you. A reviewer will read the diff.

- Do the whole task, and nothing beyond it.
- Where you change what code does, cover that with tests. Documentation, comments and formatting need none.
- Do not commit. Hive commits the files as you leave them; ignored files are not part of the work.
- Hive runs the original tests and test configuration against your code. Skipping, deleting or weakening a test \
will not pass, nor will code that special-cases the tests. If the task really changes what a test must expect, \
change it and say why: that needs approval by name.`;

const ANSWER = `You are the executor in a team of coding agents. The task below asks for an answer, so your reply is \
the result: make it complete, and support it with what you read in the repository in the current folder, naming \
files and lines. Say what you could not confirm. Change no file unless the task asks for one. A reviewer will check \
your answer against the code.`;

const BLOCKED = `If you cannot go on without a person (a decision, a credential, a task that contradicts itself), do \
not guess and do not fake it. End your reply with {"status": "blocked", "reason": "what you need to know"}.`;

const CHANGE_REPLY = `Reply with a few plain sentences for the reviewer. End with the commit message for the whole change, \
earlier work on this task included, in the style of any recent commits shown above:
{"subject": "one short line", "body": "why, if the subject does not say it", "risks": []}
Under "risks" put what a person must know or do before shipping this, one sentence each, such as data to check before \
a migration, a setting to add, or callers that break. They do not read your prose. Your list replaces any earlier one. \
Most changes have none.
If the code already does what the task asks, change nothing and end with \
{"status": "unchanged", "reason": "how you know"} instead.
${BLOCKED}`;

const PROVE = 'The change counts only with a test that fails on the old code and passes on yours.';
const STRICT = `Hive measures which changed lines the tests run, and puts small faults into those lines to see whether a \
test fails. A line that the tests do not hold sends the work back, so test each branch and both sides of each boundary.`;
const EXAMINED = 'An examiner writes further tests from the task, which you cannot see. Your code must pass those too.';
const HELD = `These tests failed on an earlier version of the work, so Hive has put them into the checkout. Make them \
pass by mending the cause in the code, and leave them as they are. If one demands what the task does not, you may \
dispute it: correct or delete it, and say why in this and each later reply, since the reviewer reads only your last. \
That counts only if it is approved by name.`;
const CLOSE_GAPS = `For each line named, add a test that runs it and would fail if it were wrong, or take the change to it \
back if the task does not need it. Do not reshape code only to hide a gap. Where no test can hold a line, say why in \
your reply: the reviewer may approve it.`;
const BESIDE = `Those tasks start from the same code as yours, and land before or after it. Leave their work to them. \
Where both of you would take the next free number or name, as for a migration, say so under "risks".`;

const MEND = 'Mend the cause of each finding. If one is mistaken, say why in your reply.';
const CHECKS = 'These must pass when Hive runs them at the root of a clean checkout. Run them before you reply.';
const NO_CHECKS = 'Hive finds no test command in this project. If you change what code does, add one with your tests.';
const RECENT_SUBJECTS = 6;

async function describeChecks({ context: { spec, repository } }: Step, base: string): Promise<string> {
  const { checks, knownFailures } = spec.config;
  const all = await findChecks(spec.config, await openTree(repository.root, base));
  if (all.length === 0) return checks ? '' : NO_CHECKS;
  const commands = bullets(all.map(({ run }) => run));
  const known =
    knownFailures.length > 0 ? `\nThese tests may go on failing: ${clip(knownFailures.join('; '), 2000)}` : '';
  return `${CHECKS}\n${commands}${known}`;
}

async function recentSubjects(root: string, base: string): Promise<string> {
  const options = [`-${RECENT_SUBJECTS}`, '--no-merges', '--no-show-signature', '--format=%s'];
  const subjects = (await git(root, ['log', ...options, base, '--'])).split('\n').filter(Boolean);
  return bullets(subjects.map((subject) => firstLine(subject, 100)));
}

/** Leaves out a rejection of the plan, which the planner has answered. A later approval has the same name as the plan's. */
function lastRejectionOfWork({ workflow, given }: RunSpec, { work, rejections }: Facts): Rejection | undefined {
  const phases = phasesOf(workflow);
  const firstBuild = phases.findIndex(({ action }) => action === 'build');
  const last = rejections.at(-1);
  const isUnbuilt = work.commit === given.work.commit && work.reply === given.work.reply;
  const isOfPlan = isUnbuilt && phases.slice(0, firstBuild).some(({ name }) => name === last?.phase);
  return isOfPlan ? given.rejections.at(-1) : last;
}

export async function buildPrompt(step: Step, request: StepRequest, directory: string): Promise<string> {
  const { spec, repository } = step.context;
  const { work, plan } = request.facts;
  const rejection = lastRejectionOfWork(spec, request.facts);
  const answers = asksForAnswer(spec.intent);
  const [checks, subjects] = answers
    ? []
    : await Promise.all([describeChecks(step, work.base), recentSubjects(repository.root, work.base)]);
  const material = [
    spec.prove && PROVE,
    !answers && spec.config.strict && STRICT,
    phasesOf(spec.workflow).some(({ action }) => action === 'examine') && EXAMINED,
    section('task', spec.task),
    section('ci_logs', spec.briefing?.ciLogs?.join('\n\n')),
    section('plan', plan && formatPlan(plan)),
    section('tasks_that_others_build_now', spec.briefing?.beside),
    spec.briefing?.beside && BESIDE,
    section('checks', checks),
    !answers && section('application', describeRunning(spec.config, step.envIn(directory))),
    section('recent_commits', subjects),
    work.commit !== work.base && `The checkout already holds work on this task ("git diff ${work.base}"). Build on it.`,
    section('last_reply_on_this_task', work.reply),
    section('commit_message_so_far', describeMessage(work)),
    section('why_it_was_sent_back', rejection && describeRejection(rejection)),
    rejection && (rejection.code === 'gaps' ? CLOSE_GAPS : MEND),
    section(
      'tests_that_joined_the_change',
      bullets(work.heldTests?.map(({ file, by }) => `${file}, by the ${by}`) ?? []),
    ),
    work.heldTests && HELD,
  ];
  return composePrompt(step, request, {
    role: answers ? ANSWER : CHANGE,
    material,
    reply: answers ? BLOCKED : CHANGE_REPLY,
  });
}
