import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { thisOwner } from './owner.ts';

// The shell keeps the last line that it was sent: what is left to do, and the files to delete. Its input closes however Hive ends.
const SCRIPT =
  'live=0; while read -r count list; do live=$count; files=$list; done; [ "$live" = 0 ] || exec "$@" "$files"';

let input: Socket | undefined;
let liveChildren = 0;
const doomed = new Set<Doomed>();

/** A file to delete if it still has this content. */
export interface Doomed {
  path: string;
  digest: string;
}

function startWatchdog(): Socket {
  const reaper = fileURLToPath(new URL('reaper.js', import.meta.url));
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'hive-watchdog', process.execPath, reaper, thisOwner()], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.unref();
  // If someone ends the watchdog, `hive resume` still sweeps.
  return (shell.stdin as Socket).unref().on('error', () => {});
}

function tellWatchdog(): void {
  if (process.platform === 'win32') return;
  input ??= startWatchdog();
  input.write(`${liveChildren + doomed.size} ${JSON.stringify([...doomed])}\n`);
}

/** Keeps agents from spending after Hive is killed. On Windows, Node's job object does the same. */
export function countChildren(change: 1 | -1): void {
  liveChildren += change;
  tellWatchdog();
}

/** Has files deleted if Hive is killed before the returned function is called. */
export function deleteIfKilled(files: Doomed[]): () => void {
  for (const file of files) doomed.add(file);
  tellWatchdog();
  return () => {
    for (const file of files) doomed.delete(file);
    tellWatchdog();
  };
}
