import { plain } from '../base/text/plain.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import type { Action } from '../core/schemas/facts.ts';
import { UserFiles } from '../services/workspace/user-files.ts';
import { testWithApp } from './app.ts';
import { build } from './build.ts';
import type { RunContext } from './context.ts';
import { custom } from './custom.ts';
import { examine } from './examine.ts';
import { land } from './land.ts';
import { plan } from './plan.ts';
import { architect, pm, reflect, scout } from './planning.ts';
import { review } from './review.ts';
import { faultOf, type Step } from './step.ts';

type Handlers = { [A in Action]: (step: Step, request: StepRequest) => Promise<StepOutcome<A>> };

const HANDLERS: Handlers = {
  plan,
  build,
  examine,
  test: testWithApp,
  review,
  custom,
  land,
  pm,
  scout,
  architect,
  reflect,
};

const MAX_NAMED_FILES = 10;
const userFiles = new WeakMap<RunContext, UserFiles>();

/** Returns a function that names what has changed in the user's checkout. It is no failure: the user may be typing. */
function watchUserFiles({ context, log }: Step, phase: string): () => Promise<void> {
  const files = userFiles.get(context) ?? new UserFiles(context.repository.root);
  userFiles.set(context, files);
  const changedSince = files.watch();
  return async () => {
    const paths = await changedSince().catch((error: unknown) => {
      log.write(`Hive could not look for changes in your checkout: ${messageOf(error)}\n`);
      return [];
    });
    if (paths.length === 0) return;
    const more = paths.length > MAX_NAMED_FILES ? ` and ${paths.length - MAX_NAMED_FILES} more` : '';
    const names = `${plain(paths.slice(0, MAX_NAMED_FILES).join(', '))}${more}`;
    const advice = 'They are not part of the work. If you did not change them, the agent wrote outside its folder.';
    context.emit({
      type: 'notice',
      text: `Files in your own checkout changed during the ${phase} step: ${names}. ${advice}`,
    });
  };
}

/** The wrapper around every phase: whatever it throws or writes as a diagnostic is a failure. Rejects only if cancelled. */
export async function perform(step: Step, request: StepRequest): Promise<StepOutcome> {
  step.context.checkouts.expect(request.seat, request.phase.action === 'build' ? 'write' : 'read');
  const nameUserChanges = request.agent ? watchUserFiles(step, request.phase.name) : undefined;
  const returned = await HANDLERS[request.phase.action](step, request).catch((error: unknown) => {
    step.signal.throwIfAborted();
    return faultOf(error);
  });
  await nameUserChanges?.();
  const isExplained = returned.outcome === 'failed' && step.usage !== undefined;
  const diagnosis = isExplained ? undefined : step.diagnosis();
  const outcome = diagnosis ? { ...diagnosis, work: 'work' in returned ? returned.work : undefined } : returned;
  return step.context.secrets.hideIn(outcome);
}
