// Reads processes from /proc, which is no snapshot: they fork, change program and end while it is read.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Bounds that only a machine which never rests can reach. */
const MAX_LISTINGS = 100;
const MAX_EXEC_MS = 2000;

interface Stat {
  parent: number;
  group: number;
  started: number;
  /** It has memory but no code yet: an exec is under way. */
  isLoading: boolean;
  environmentBytes: number;
}

/** One character for each byte. Undefined if the process has ended or belongs to another user. */
function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return undefined;
  }
}

export function linuxStat(pid: number): Stat | undefined {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z') return undefined;
  // Numbered as in proc_pid_stat(5), where the state is the third.
  const field = (number: number): number => Number(fields[number - 3]);
  return {
    parent: field(4),
    group: field(5),
    started: field(22),
    isLoading: field(23) > 0 && field(26) === 0,
    environmentBytes: field(51) - field(50),
  };
}

/** Also yields the pids that appear while the caller examines the others, as the child of a daemon that forks does. */
export function* linuxPids(): Generator<number> {
  const seen = new Set<string>();
  for (let listing = 0; listing < MAX_LISTINGS; listing++) {
    const fresh = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !seen.has(name));
    if (fresh.length === 0) return;
    for (const name of fresh) {
      seen.add(name);
      yield Number(name);
    }
  }
}

/** Waits out an exec, during which Linux shows no environment, or cuts short one that is being read. */
export async function linuxEnvironment(pid: number): Promise<string> {
  const begun = performance.now();
  for (;;) {
    const stat = linuxStat(pid);
    const environment = readProc(pid, 'environ');
    if (!stat || environment === undefined) return '';
    const isPartial = environment.length < stat.environmentBytes || (stat.isLoading && environment === '');
    if (!isPartial || performance.now() - begun > MAX_EXEC_MS) return environment;
    await sleep(1);
  }
}
