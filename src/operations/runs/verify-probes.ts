import { isDeepStrictEqual } from 'node:util';
import { describeBehaviour } from '../../base/text/behaviour.ts';
import type { Setback } from '../../core/engine.ts';
import { type Passed, passed, rejected } from '../../core/outcome.ts';
import type { Behaviour } from '../../core/schemas/behaviour.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import type { StepContext } from '../../steps/context.ts';
import { tryProbes } from '../../steps/probe.ts';
import { Step } from '../../steps/step.ts';

const OUTPUT_CHARACTERS = 1500;

function sidesOf({ before, after }: Behaviour): unknown[] {
  return [before, after].flatMap(({ exit, output }) => [exit, output]);
}

/**
 * Adds the receipt's probes, run again, to the evidence. Output may depend on the machine, so the receipt is refuted only
 * where a probe now disagrees about whether anything changed.
 */
export async function probeAgain(
  context: StepContext,
  signal: AbortSignal,
  { base, behaviour: recorded = [] }: Receipt,
  commit: string,
  evidence: Evidence,
): Promise<Passed<Evidence> | Setback> {
  if (recorded.length === 0) return passed(evidence);
  const step = new Step(context, 'probes', 'tester', signal);
  const { behaviour, notProbed } = await tryProbes(step, { base, commit }, recorded).finally(() => step.close());
  const pairs = behaviour
    .map((now, index) => ({ now, was: recorded[index] ?? now }))
    .filter(({ was }) => was.changed !== null);
  const refuting = pairs.filter(({ now, was }) => now.changed === !was.changed);
  if (refuting.length > 0) {
    const findings = refuting.map(({ now }) => ({ message: describeBehaviour(now, OUTPUT_CHARACTERS) }));
    const names = refuting.map(({ now }) => now.name).join(', ');
    return rejected('unproven', `Probes do not show what the receipt says: ${names}`, findings);
  }
  const others = pairs
    .filter(({ now, was }) => now.changed === null || !isDeepStrictEqual(sidesOf(now), sidesOf(was)))
    .map(({ now }) => `The probe "${now.name}" gives another result here than in the receipt.`);
  return passed({
    ...evidence,
    behaviour,
    notChecked: [...evidence.notChecked, ...(notProbed ? [notProbed] : others)],
  });
}
