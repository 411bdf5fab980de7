import { describeExit } from '../base/process/run.ts';
import { clip } from '../base/text/clip.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { SetupError } from '../core/errors.ts';
import { passed, rejected } from '../core/outcome.ts';
import { describeForeignCode, watchLoads } from '../services/checkouts/loads.ts';
import { wroteFiles } from './consult.ts';
import type { Step } from './step.ts';

/** A user's command, on a clean checkout of the work. New files that it leaves there are discarded. */
export function custom(step: Step, { phase, facts: { work } }: StepRequest): Promise<StepOutcome<'custom'>> {
  const command = phase.run ?? '';
  const running = step.withCleanCheckout<StepOutcome<'custom'>>(work.commit, async (checkout) => {
    step.activity(command);
    const loads = watchLoads(step.context.repository.root, checkout.directory, step.scratch);
    const end = await step.runSandboxed({
      command,
      cwd: checkout.directory,
      env: { ...loads.env, HIVE_BASE: work.base, CI: 'true' },
    });
    const changed = await checkout.changes('no');
    if (changed.length > 0) return wroteFiles(phase.name, changed);
    const foreignCode = loads.read();
    if (foreignCode.length > 0) return rejected('check_failed', `${describeForeignCode(command, foreignCode)}.`);
    if (end.code === 0) return passed({});
    const output = clip(end.tail.trim(), 8000);
    return rejected('check_failed', `"${command}" ${describeExit(end)}.`, output ? [{ message: output }] : []);
  });
  return running.catch((error: unknown) => {
    if (error instanceof SetupError && work.commit !== work.base) return rejected('check_failed', error.message);
    throw error;
  });
}
