import { asksForAnswer } from '../core/intent.ts';
import type { Work } from '../core/schemas/facts.ts';
import { placeAttachments } from '../services/workspace/attachments.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import type { Step } from './step.ts';

/** The seat's checkout, with the work's files and the user's attachments. */
export async function enterCheckout(step: Step, seat: string, work: Work): Promise<Checkout> {
  const { checkouts, repository, spec } = step.context;
  const isQuestion = asksForAnswer(spec.intent) && !spec.loop;
  const prepare = (checkout: Checkout, commit: string): Promise<void> =>
    step.prepare(checkout, commit, { withSetup: !isQuestion });
  const checkout = await checkouts.enter(seat, work, prepare, isQuestion ? 'question' : 'work');
  if (spec.attachments) await placeAttachments(repository.root, checkout, spec.attachments);
  return checkout;
}
