// Reads processes from /proc, which is no snapshot: they fork, change program and end while it is read.
import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Bounds that only a machine which never rests can reach. */
const MAX_LISTINGS = 100;
const MAX_EXEC_MS = 2000;
/** Linux gives a program at most this much for its arguments and its environment. */
const MAX_ENVIRONMENT_BYTES = 6 * 2 ** 20;

interface Stat {
  parent: number;
  group: number;
  started: number;
  /** It has memory but no code yet: an exec is under way. */
  isLoading: boolean;
  environmentBytes: number;
}

/** Undefined if the process has ended. */
function readStat(pid: number): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'latin1');
  } catch {
    return undefined;
  }
}

export function linuxStat(pid: number): Stat | undefined {
  const stat = readStat(pid);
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

let buffer: Buffer | undefined;

/** In one read, which gives all or nothing. An exec between two reads would look like the end of the file. */
function readEnvironment(pid: number): string | undefined {
  buffer ??= Buffer.allocUnsafe(MAX_ENVIRONMENT_BYTES);
  let file: number | undefined;
  try {
    file = openSync(`/proc/${pid}/environ`, 'r');
    return buffer.toString('latin1', 0, readSync(file, buffer));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Waits out an exec, during which Linux shows no environment. */
export async function linuxEnvironment(pid: number): Promise<string> {
  const begun = performance.now();
  for (;;) {
    const stat = linuxStat(pid);
    const environment = readEnvironment(pid);
    if (!stat || environment !== '') return environment ?? '';
    const hasNone = !stat.isLoading && stat.environmentBytes === 0;
    if (hasNone || performance.now() - begun > MAX_EXEC_MS) return '';
    await sleep(1);
  }
}
