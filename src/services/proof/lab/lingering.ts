// A failed test often leaves a server open, which keeps its runner from ever exiting.
import { identityOf, testsWith } from '../../ecosystems/inventory.ts';
import type { Watch } from '../../ecosystems/runner.ts';
import type { CheckRun } from '../experiment.ts';

/** A red run is ended once no test has finished for this many times the base's whole run, within these bounds. */
const SILENCE = { factor: 1.5, leastMs: 10_000, mostMs: 300_000 };
const LOOKS = 4;

/** How many tests have a result. Undefined unless one has failed that did not on the base. */
async function countIfRed(watch: Watch, base: CheckRun): Promise<number | undefined> {
  const old = new Set(testsWith(base.inventory, 'failed').map(identityOf));
  // A report may be unreadable while it is being written. The read after the run reports a lasting error.
  const { inventories } = await watch.read().catch(() => ({ inventories: [] }));
  const tests = inventories.flatMap((inventory) => inventory.tests);
  return tests.some((test) => test.status === 'failed' && !old.has(identityOf(test))) ? tests.length : undefined;
}

/** Gives `work` a signal that aborts once a test has failed and nothing has happened for long. */
export function unlessLingering<Result>(
  watch: Watch,
  base: CheckRun | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  if (!base) return work(stop.signal);
  const silenceMs = Math.min(Math.max(SILENCE.leastMs, SILENCE.factor * base.milliseconds), SILENCE.mostMs);
  const counts: (number | undefined)[] = [];
  const timer = setInterval(async () => {
    const count = await countIfRed(watch, base);
    if (count !== undefined && count === counts.at(-LOOKS)) stop.abort();
    counts.push(count);
  }, silenceMs / LOOKS);
  return work(stop.signal).finally(() => clearInterval(timer));
}
