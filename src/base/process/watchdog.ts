import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { thisOwner } from './owner.ts';

// The shell keeps the last count of live children that it was sent. Its input closes however Hive ends.
const SCRIPT = 'live=0; while read -r count; do live=$count; done; [ "$live" = 0 ] || exec "$@"';

let input: Socket | undefined;
let liveChildren = 0;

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

/** Keeps agents from spending after Hive is killed. On Windows, Node's job object does the same. */
export function countChildren(change: 1 | -1): void {
  if (process.platform === 'win32') return;
  input ??= startWatchdog();
  liveChildren += change;
  input.write(`${liveChildren}\n`);
}
