// Runs probes on the base and on the candidate, and tells a change from chance.
import { basename } from 'node:path';
import { clip } from '../../base/text/clip.ts';
import type { Behaviour, Observed, Probe } from '../../core/schemas/behaviour.ts';
import { separatingVariables } from '../checkouts/ports.ts';
import type { ProbeContext } from './context.ts';
import { differenceOf, stablePart } from './output.ts';
import { type Run, Side } from './side.ts';

/** A command that takes less than this is repeated more often, since a coin falls alike twice quite often. */
const QUICK_MS = 300;
const REPEATS = { quick: 2, slow: 1 };

type Pair<Item> = [before: Item, after: Item];

function isSame(one: Run, other: Run, outputOf = ({ output }: Run): string => output): boolean {
  // How far a command got before it was stopped is chance.
  if (one.limit || other.limit) return one.limit === other.limit;
  return one.exit === other.exit && outputOf(one) === outputOf(other);
}

function doubtOf([before, after]: Pair<Run>): Behaviour['doubt'] {
  if (before.foreignCode.length + after.foreignCode.length > 0) return 'foreign_code';
  if (!before.hasStarted && !after.hasStarted) return 'not_started';
  return before.limit && after.limit ? 'unfinished' : undefined;
}

async function compare(context: ProbeContext, sides: Pair<Side>, probe: Probe): Promise<Behaviour> {
  const { keptCharacters, scratch, hideSecrets } = context;
  // The sides take turns, so that they can have the same ports and never meet in a database.
  const { HIVE_CHECKOUT_NUMBER, ...ports } = separatingVariables(sides[0].checkout.directory);
  const runBoth = async (): Promise<Pair<Run>> => [await sides[0].run(probe, ports), await sides[1].run(probe, ports)];
  const names = sides.map(({ checkout }) => basename(checkout.directory));
  const nameless = ({ output }: Run): string => output.replace(new RegExp(`\\b(${names.join('|')})\\b`, 'g'), '');

  const first = await runBoth();
  const pairs = [first];
  const differs = !isSame(...first, nameless);
  let doubt = doubtOf(first);
  const repeats = first.every(({ ms }) => ms < QUICK_MS) ? REPEATS.quick : REPEATS.slow;
  while (differs && !doubt && pairs.length <= repeats) {
    const again = await runBoth();
    pairs.push(again);
    if (!isSame(first[0], again[0]) || !isSame(first[1], again[1])) doubt = 'unstable';
  }

  const readable = (output: string): string => hideSecrets(Buffer.from(output, 'latin1').toString());
  const stable = (side: 0 | 1): string => readable(stablePart(pairs.map((pair) => pair[side].output)));
  const observed = ({ exit, output, limit, foreignCode }: Run): Observed => {
    const loaded = foreignCode.slice(0, 3).map((path) => `\n[Hive: it loaded ${path}]`);
    return { exit, output: clip(readable(output), keptCharacters) + loaded.join(''), limit };
  };
  return {
    ...probe,
    before: observed(first[0]),
    after: observed(first[1]),
    changed: doubt ? null : differs,
    doubt,
    difference: differs ? clip(await differenceOf(stable(0), stable(1), scratch), keptCharacters) : '',
  };
}

export function runProbes(
  context: ProbeContext,
  { base, commit }: { base: string; commit: string },
  probes: Probe[],
): Promise<Behaviour[]> {
  return context.withCheckout(base, (before) =>
    context.withCheckout(commit, async (after) => {
      const sides: Pair<Side> = [new Side(context, before, base), new Side(context, after, commit)];
      const results: Behaviour[] = [];
      for (const { name, run, files } of probes) {
        context.activity(`probe: ${name}`);
        results.push(await compare(context, sides, { name, run, files }));
      }
      return results;
    }),
  );
}
