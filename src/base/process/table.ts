import { execFileSync, spawnSync } from 'node:child_process';
import { linuxEnvironment, linuxPids, linuxStat } from './linux.ts';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Orders processes by their start, and tells one from a later one with the same pid. */
  started: number;
  /** Its arguments and its environment, where `ps` lists them with the rest. */
  commandLine?: string;
}

function linuxEntry(pid: number): ProcessEntry[] {
  const stat = linuxStat(pid);
  return stat ? [{ pid, parent: stat.parent, group: stat.group, started: stat.started }] : [];
}

function psEntries(selection: string[]): ProcessEntry[] {
  const { stdout } = spawnSync('ps', [...selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='], {
    encoding: 'utf8',
    env: { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.+?:\d\d \d{4})(.*)$/gm)].map(
    ([, pid, parent, group, time, commandLine]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started: Date.parse(`${time} UTC`),
      commandLine,
    }),
  );
}

function windowsEntries(filter: string[]): ProcessEntry[] {
  const line = '"$($_.ProcessId) $($_.ParentProcessId) $(([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds())"';
  const script = ['Get-CimInstance Win32_Process', ...filter, `| ForEach-Object { ${line} }`].join(' ');
  const output = execFileSync('powershell', ['-NoProfile', '-Command', script], { encoding: 'utf8' });
  return [...output.matchAll(/(\d+) (\d+) (\d+)/g)].map(([, pid, parent, started]) => ({
    pid: Number(pid),
    parent: Number(parent),
    // Windows has no groups, but an orphan keeps its parent's pid.
    group: Number(parent),
    started: Number(started),
  }));
}

export function findProcess(pid: number): ProcessEntry | undefined {
  if (process.platform === 'linux') return linuxEntry(pid)[0];
  if (process.platform === 'win32') return windowsEntries([`-Filter 'ProcessId=${pid}'`])[0];
  return psEntries(['-p', String(pid)])[0];
}

/** Examine each entry before taking the next, so that what it starts meanwhile is listed too. */
export function* listProcesses(): Generator<ProcessEntry> {
  if (process.platform === 'win32') yield* windowsEntries([]);
  else if (process.platform !== 'linux') yield* psEntries(['-A', '-E', '-ww']);
  else for (const pid of linuxPids()) yield* linuxEntry(pid);
}

/** Whether a process was started with the ASCII `text` somewhere in its environment. Windows does not tell. */
export async function environmentHolds({ pid, commandLine = '' }: ProcessEntry, text: string): Promise<boolean> {
  return (process.platform === 'linux' ? await linuxEnvironment(pid) : commandLine).includes(text);
}
