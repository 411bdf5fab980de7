import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import { thisOwner } from './owner.ts';
import { MARKS_VARIABLE, markOf, sweep } from './sweep.ts';
import { countChildren } from './watchdog.ts';
import { inheritedEnvironment, WITHHELD } from './withheld.ts';

/** A string is a shell command; a list is a program and its arguments. */
type Command = string | readonly string[];

export interface Launch {
  command: Command;
  cwd: string;
  /** Added to Hive's own environment, less the forges' tokens; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Ends the process and all that it started. */
  signal: AbortSignal;
  /** How long it may take to end when it is asked to, before it is killed. */
  graceMs?: number;
}

export interface Exit {
  /** Null if a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Settles once nothing of it runs and its output is read. Rejects with `EnvironmentError` if it cannot start. */
  exit: Promise<Exit>;
}

/** A process that escaped the sweep could hold the pipes open for ever. */
const DRAIN_MS = 2000;

let serials = 0;

export function startProcess({ command, cwd, env, signal, graceMs }: Launch): Child {
  signal.throwIfAborted();
  const family = { owner: thisOwner(), serial: ++serials };
  const [program = '', ...args] = typeof command === 'string' ? [command] : command;
  countChildren(1);
  const child = spawn(program, args, {
    cwd,
    env: {
      ...inheritedEnvironment(),
      ...env,
      ...WITHHELD,
      PWD: cwd,
      [MARKS_VARIABLE]: `${process.env[MARKS_VARIABLE] ?? ''}${markOf(family)}`,
    },
    shell: typeof command === 'string',
    detached: process.platform !== 'win32',
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  // A program need not read its input.
  child.stdin.on('error', () => {});

  async function supervise(): Promise<Exit> {
    if (child.pid === undefined) {
      const [error] = await once(child, 'error');
      throw new EnvironmentError(`Cannot start ${program}: ${messageOf(error)}`);
    }
    const drained = Promise.allSettled([finished(child.stdout), finished(child.stderr)]);
    const exited = once(child, 'exit');
    const watching = new AbortController();
    await Promise.race([exited, once(signal, 'abort', { signal: watching.signal })]);
    await sweep({ ...family, leader: child.pid }, graceMs);
    await exited;
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { signal: watching.signal })]);
    watching.abort();
    child.stdout.destroy();
    child.stderr.destroy();
    return { code: child.exitCode, signal: child.signalCode };
  }

  const { stdin, stdout, stderr } = child;
  return { stdin, stdout, stderr, exit: supervise().finally(() => countChildren(-1)) };
}
