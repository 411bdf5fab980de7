// A failed test often leaves a server open, which keeps its runner from ever exiting.
import { identityOf, testsWith } from '../../ecosystems/inventory.ts';
import type { Watch } from '../../ecosystems/runner.ts';
import type { CheckRun } from '../experiment.ts';

/** When to end a run that is red already. */
export interface Lingering {
  afterMs: number;
  /** The failures of this run were to be expected, and do not count. */
  base: CheckRun;
}

async function hasNewFailure(watch: Watch, base: CheckRun): Promise<boolean> {
  const old = new Set(testsWith(base.inventory, 'failed').map(identityOf));
  // A report may be unreadable while it is being written. The read after the run reports a lasting error.
  const { inventories } = await watch.read().catch(() => ({ inventories: [] }));
  return inventories.some((inventory) => testsWith(inventory, 'failed').some((test) => !old.has(identityOf(test))));
}

/** Gives `work` a signal that aborts once it has taken too long and a test has failed. */
export function unlessLingering<Result>(
  watch: Watch,
  limit: Lingering | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const timer =
    limit && setInterval(async () => (await hasNewFailure(watch, limit.base)) && stop.abort(), limit.afterMs);
  return work(stop.signal).finally(() => clearInterval(timer));
}
