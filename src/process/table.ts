import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Orders processes by their start, and tells one from a later one with the same pid. */
  started: number;
}

/** Reads a file of a process, which may end at any moment or belong to another user. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function linuxEntry(pid: number): ProcessEntry[] {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return [];
  return [{ pid, parent: Number(fields[1]), group: Number(fields[2]), started: Number(fields[19]) }];
}

function psEntries(selection: string[]): ProcessEntry[] {
  const { stdout } = spawnSync('ps', [...selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart='], {
    encoding: 'utf8',
    env: { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' },
  });
  return [...stdout.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.+)$/gm)].map(
    ([, pid, parent, group, time]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started: Date.parse(`${time} UTC`),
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

export function listProcesses(): ProcessEntry[] {
  if (process.platform === 'win32') return windowsEntries([]);
  if (process.platform !== 'linux') return psEntries(['-A']);
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? linuxEntry(Number(name)) : []));
}

/** Whether a process was started with `text` somewhere in its environment. Windows does not tell. */
export function environmentHolds(pid: number, text: string): boolean {
  if (process.platform === 'linux') return readProc(pid, 'environ').includes(text);
  if (process.platform === 'win32') return false;
  return spawnSync('ps', ['-Eww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' }).stdout.includes(text);
}
