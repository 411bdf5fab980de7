import { setTimeout as sleep } from 'node:timers/promises';
import { type Owner, parseOwner } from './owner.ts';
import { environmentHolds, listProcesses, type ProcessEntry } from './table.ts';

/** Every child inherits this variable, so it identifies even those that left their process group. */
export const MARKS_VARIABLE = 'HIVE_PROCESS_MARKS';

const GRACE_MS = 300;
const GIVE_UP_MS = 5000;

interface Family {
  owner: Owner;
  /** Which of the owner's children; all of them if absent. */
  serial?: number;
  leader?: number;
}

export function markOf({ owner, serial }: Family): string {
  return serial === undefined ? `<${owner}#` : `<${owner}#${serial}>`;
}

async function members(family: Family, known: Map<number, number>): Promise<ProcessEntry[]> {
  const since = parseOwner(family.owner).started;
  const younger: ProcessEntry[] = [];
  const found = new Set<ProcessEntry>();
  for (const entry of listProcesses()) {
    const { pid, group, started } = entry;
    if (started < since || pid === process.pid) continue;
    younger.push(entry);
    if (known.get(pid) === started || group === family.leader || (await environmentHolds(entry, markOf(family)))) {
      found.add(entry);
    }
  }
  // A set's iterator also visits what is added on the way, so this reaches all descendants.
  for (const { pid } of found) {
    for (const entry of younger) if (entry.parent === pid || entry.group === pid) found.add(entry);
  }
  return [...found];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended by itself, or may not be signalled; the next listing tells which.
  }
}

/** Ends a child and all that it started, politely first. Rejects if any of them survives. */
export async function sweep(family: Family, graceMs: number = GRACE_MS): Promise<void> {
  const known = new Map<number, number>();
  let left = await members(family, known);
  for (const begun = performance.now(); left.length > 0; left = await members(family, known)) {
    const waited = performance.now() - begun;
    for (const { pid, started } of left) {
      if (waited > graceMs) send(pid, 'SIGKILL');
      else if (!known.has(pid)) send(pid, 'SIGTERM');
      known.set(pid, started);
    }
    if (waited > graceMs + GIVE_UP_MS)
      throw new Error(`Could not end processes ${left.map(({ pid }) => pid).join(', ')}`);
    await sleep(15);
  }
}
