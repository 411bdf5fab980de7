import type * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import type { StepRequest } from '../core/engine.ts';
import { type Failed, failed, mapPassed, type Outcome } from '../core/outcome.ts';
import { placePictures } from './app-prompt.ts';
import { callAgent, interruptedConversation, type Question, setbackOf, tellOnce } from './call.ts';
import { enterCheckout } from './enter-checkout.ts';
import { denied, describeRefusals } from './refusals.ts';
import { jsonSchemaOf, parseReply } from './reply.ts';
import { splitReply } from './reply-object.ts';
import type { Step } from './step.ts';

export function wroteFiles(phase: string, changed: string[]): Failed {
  return failed(
    'wrote_files',
    `The ${phase} phase may not change files, but changed ${clip(changed.join(', '), 500)}.`,
  );
}

/** Asks an agent that may only read for a structured reply, and also gives the text before its JSON object. */
export async function consultWithProse<Value>(
  step: Step,
  request: StepRequest,
  question: Pick<Question, 'prompt' | 'sequel' | 'conversation'>,
  schema: z.ZodType<Value>,
): Promise<Outcome<{ value: Value; prose: string; conversation?: string }>> {
  const { checkouts } = step.context;
  const { work, landed, evidence } = request.facts;
  // An examiner must not see the work.
  const instead = request.phase.action === 'examine' ? work.base : landed;
  const subject = instead ? { ...work, base: instead, commit: instead } : work;
  const checkout = await enterCheckout(step, request.seat, subject);
  const result = await callAgent(step, request, {
    ...question,
    cwd: checkout.directory,
    access: 'read',
    images: request.phase.action === 'review' ? placePictures(step.context.repository, checkout, evidence?.pages) : [],
    conversation: interruptedConversation(request) ?? question.conversation,
    replySchema: jsonSchemaOf(schema),
  });
  const changed = await checkout.changes();
  if (changed.length > 0) return wroteFiles(request.phase.name, changed);
  checkouts.leaveClean(request.seat, subject.commit);
  if (result.outcome !== 'passed') return result.outcome === 'failed' ? setbackOf(request, result, work) : result;

  const reply = parseReply(result.value.text, schema);
  const notices = describeRefusals(request.agent, result.value.refusals);
  // A reply that only needs restating is no result of the refusal.
  if (reply.outcome === 'failed' && !reply.feedback && notices.length > 0) return denied(reply.message, notices);
  for (const notice of notices) tellOnce(step, notice);
  const { text, conversation } = result.value;
  return mapPassed(reply, (value) => ({ value, prose: splitReply(text).prose, conversation }));
}

export async function consult<Value>(
  step: Step,
  request: StepRequest,
  prompt: string,
  schema: z.ZodType<Value>,
): Promise<Outcome<Value>> {
  return mapPassed(await consultWithProse(step, request, { prompt }, schema), ({ value }) => value);
}
