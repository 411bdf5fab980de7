import * as z from 'zod';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import { SetupError } from '../core/errors.ts';
import { asksForAnswer } from '../core/intent.ts';
import type { Rejected } from '../core/outcome.ts';
import { failed, passed, rejected } from '../core/outcome.ts';
import type { Work } from '../core/schemas/facts.ts';
import type { AgentFailure, AgentReply, AgentResult } from '../services/agents/agent.ts';
import { pagePath } from '../services/app/settings.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import { commitDraft, keepWork, treeOf } from '../services/workspace/repository.ts';
import { buildPrompt } from './build-prompt.ts';
import type { Question } from './call.ts';
import { callAgent, interruptedConversation, setbackOf, tellOnce } from './call.ts';
import { collectWork, describeLeftOut, findConflictMarkers } from './collect.ts';
import { commitWork } from './commit.ts';
import { commitMessage, givenMessage, givenRisks } from './commit-message.ts';
import { enterCheckout } from './enter-checkout.ts';
import { heldTestsAfterHooks, joinHeldTests } from './held-tests.ts';
import { section } from './prompt.ts';
import { denied, describeRefusals } from './refusals.ts';
import { splitReply } from './reply-object.ts';
import type { Step } from './step.ts';

const declaration = z.object({ status: z.enum(['blocked', 'unchanged']), reason: z.string().catch('') });

const MAX_NAMED_PAGES = 5;
const givenPages = z.object({
  pages: z
    .array(z.string())
    .transform((paths) =>
      [...new Set(paths)].filter((path) => pagePath.safeParse(path).success).slice(0, MAX_NAMED_PAGES),
    ),
});

function keep({ context: { repository, spec } }: Step, commit: string): Promise<void> {
  return keepWork(repository.root, spec.id, commit);
}

/** Adds to a setback what the agent left behind. */
async function withDraft(step: Step, request: StepRequest, setback: Setback, left: Work): Promise<Setback> {
  const { repository, spec, secrets } = step.context;
  if (left.tree === request.facts.work.tree) return setback;
  const commit = await commitDraft(repository.root, left.tree, left.base, secrets.hide(spec.title));
  await keep(step, commit);
  return { ...setback, work: { ...left, commit, offer: 'draft' } };
}

/** `commit` holds the untouched files: the base, or the work that the run started from. */
function judgeUntouched(step: Step, work: Work, saysUnchanged: boolean, commit = work.base): StepOutcome<'build'> {
  const untouched = { ...work, commit };
  if (asksForAnswer(step.context.spec.intent) && work.reply) return passed({ work: { ...untouched, offer: 'answer' } });
  if (saysUnchanged) return passed({ work: { ...untouched, offer: 'unchanged' } });
  const findings = [{ message: 'The files are the same as before the task. Ignored files do not count.' }];
  return { ...rejected('no_change', 'No file was changed.', findings), work: { ...untouched, offer: 'draft' } };
}

function withMessage(work: Work, text: string): Work {
  const { prose, object } = splitReply(text);
  const message = givenMessage.safeParse(object).data;
  const withRisks = { ...work, ...givenRisks.safeParse(object).data, ...givenPages.safeParse(object).data };
  return message ? { ...withRisks, ...message, reply: prose || message.body || message.subject } : withRisks;
}

async function commitChange(
  step: Step,
  request: StepRequest,
  checkout: Checkout,
  work: Work,
  baseTree: string,
): Promise<StepOutcome<'build'>> {
  const { work: before, plan } = request.facts;
  const isSame = work.tree === before.tree && work.subject === before.subject && work.body === before.body;
  if (isSame && before.offer === 'change') return passed({ work });
  const made =
    (await findConflictMarkers(step.context.repository.root, before, work.tree)) ??
    (await commitWork(step, checkout, request.facts, commitMessage(step, work, plan)));
  if (made.outcome !== 'passed') return withDraft(step, request, { ...made, work: { ...work, offer: 'draft' } }, work);
  if (made.value.tree === baseTree) return judgeUntouched(step, { ...work, tree: baseTree }, false);
  const [leftByHooks] = await Promise.all([checkout.changes(), keep(step, made.value.commit)]);
  if (leftByHooks.length === 0) step.context.checkouts.leaveClean(request.seat, made.value.commit);
  const heldTests = await heldTestsAfterHooks(step.context.repository.root, work, made.value.tree);
  return passed({ work: { ...work, ...made.value, offer: 'change', conflicts: undefined, heldTests } });
}

/** Keeps the files of an agent whose call failed. */
function takeLeftovers(
  step: Step,
  request: StepRequest,
  result: AgentFailure | Rejected,
  tree: string,
): Promise<Setback> {
  const left = { ...request.facts.work, tree };
  const setback: Setback = result.outcome === 'failed' ? setbackOf(request, result, left) : result;
  return withDraft(step, request, setback, setback.work ?? left);
}

async function takeReply(
  step: Step,
  request: StepRequest,
  checkout: Checkout,
  { text, conversation, refusals }: AgentReply,
  tree: string,
): Promise<StepOutcome<'build'>> {
  const before = request.facts.work;
  const { prose, object } = splitReply(text);
  const declared = declaration.safeParse(object).data;
  const reply = declared ? [prose, declared.reason].filter(Boolean).join('\n\n') : text.trim();
  const author = { agent: request.agent ?? '', conversation };
  const added = [...describeRefusals(request.agent, refusals), ...describeLeftOut(checkout)];
  const notices = added.length > 0 ? [...new Set([...(before.notices ?? []), ...added])] : before.notices;
  const work = { ...before, tree, reply, author, notices, resumption: undefined };
  if (declared?.status === 'blocked') {
    const question = failed('blocked', declared.reason || reply || 'No reason was given.');
    return withDraft(step, request, { ...question, work: { ...work, reply: before.reply } }, work);
  }
  if (!text.trim() && tree === before.tree) return failed('empty', 'The agent said nothing and changed nothing.');
  const { root } = step.context.repository;
  const baseTree = before.commit === before.base ? before.tree : await treeOf(root, before.base);
  if (tree === baseTree) return judgeUntouched(step, work, declared !== undefined);
  const { given, intent, loop } = step.context.spec;
  // Earlier work that the executor declares finished is still a change from the base, and goes on to its proof.
  const addsNothing = !loop && tree === given.work.tree && (!declared || asksForAnswer(intent));
  if (addsNothing) return judgeUntouched(step, work, false, given.work.commit);
  return commitChange(step, request, checkout, withMessage(work, text), baseTree);
}

/** Whether a step left no change, no answer and no question. */
function gaveNothing(before: Work, outcome: StepOutcome<'build'>): boolean {
  if (outcome.outcome !== 'passed') return outcome.kind === 'empty' || outcome.kind === 'no_change';
  const { offer, commit } = outcome.value.work;
  return offer === 'change' && commit === before.commit;
}

async function takeWork(
  step: Step,
  request: StepRequest,
  checkout: Checkout,
  result: AgentResult | Rejected,
): Promise<StepOutcome<'build'>> {
  const before = request.facts.work;
  const tree = await collectWork(step.context, checkout, before);
  if (result.outcome !== 'passed')
    return takeLeftovers(step, request, result, typeof tree === 'string' ? tree : before.tree);
  const outcome = typeof tree === 'string' ? await takeReply(step, request, checkout, result.value, tree) : tree;
  const notices = describeRefusals(request.agent, result.value.refusals);
  if (notices.length > 0 && gaveNothing(before, outcome)) return denied('It then changed no file.', notices);
  for (const notice of notices) tellOnce(step, notice);
  return outcome;
}

/** The work may be what keeps a service from starting, so the agent is called without them then. */
async function callWithServices(step: Step, request: StepRequest, question: Question): ReturnType<typeof callAgent> {
  if (asksForAnswer(step.context.spec.intent)) return callAgent(step, request, question);
  let called: ReturnType<typeof callAgent> | undefined;
  const call = (): ReturnType<typeof callAgent> => (called = callAgent(step, request, question));
  return step.withServices(question.cwd, call).catch((error: unknown) => {
    step.signal.throwIfAborted();
    if (called) return called;
    if (!(error instanceof SetupError)) throw error;
    return callAgent(step, request, {
      ...question,
      prompt: `${section('why_no_service_runs', error.message)}\n\n${question.prompt}`,
    });
  });
}

export async function build(step: Step, given: StepRequest): Promise<StepOutcome<'build'>> {
  const work = await joinHeldTests(step, given.facts);
  const request = { ...given, facts: { ...given.facts, work } };
  const checkout = await enterCheckout(step, request.seat, work);
  const revised = work.author?.agent === request.agent ? work.author.conversation : undefined;
  const question = {
    prompt: await buildPrompt(step, request, checkout.directory),
    cwd: checkout.directory,
    access: 'write',
    conversation: interruptedConversation(request) ?? revised,
  } as const;
  checkout.startEditing(work);
  const outcome = await takeWork(step, request, checkout, await callWithServices(step, request, question));
  checkout.stopEditing();
  return outcome;
}
