import { setTimeout as sleep } from 'node:timers/promises';
import { EnvironmentError, messageOf } from '../../../core/errors.ts';
import { git } from '../../../services/workspace/git.ts';

/** How a user of the remote waits for it. */
export interface Patience {
  /** How long to keep trying a remote that is away, beyond a few quick tries. */
  ms?: number;
  /** A transfer has a few more seconds from then on, so that a stopped step can still be reported. */
  signal?: AbortSignal;
  onDelay?(text: string): void;
}

const QUICK_PAUSES_MS = [100, 1000, 3000];
const LATER_PAUSE_MS = 3000;
const SLOW_MS = 10_000;
const GRACE_MS = 5000;
const LIMIT_MINUTES = 10;
const REFUSAL = /\[(remote )?rejected\]|couldn't find remote ref/;

async function keepTrying(root: string, args: string[], until: number, signal: AbortSignal): Promise<string> {
  for (let tries = 0; ; tries++) {
    try {
      return await git(root, args, { env: { GIT_TERMINAL_PROMPT: '0' }, signal });
    } catch (error) {
      const mayPass = Date.now() < until && !REFUSAL.test(messageOf(error));
      if (tries >= QUICK_PAUSES_MS.length && !mayPass) throw error;
      await sleep(QUICK_PAUSES_MS[tries] ?? LATER_PAUSE_MS, undefined, { signal });
    }
  }
}

/** Runs a git command that talks to the remote. */
export async function transfer(root: string, remote: string, args: string[], patience: Patience): Promise<string> {
  const { ms = 0, signal, onDelay } = patience;
  const name = `The remote "${remote}"`;
  const over = new AbortController();
  const timers = [
    setTimeout(() => onDelay?.(`${name} is slow or away. Hive waits for it.`), SLOW_MS),
    setTimeout(() => over.abort(`no answer in ${LIMIT_MINUTES} minutes`), LIMIT_MINUTES * 60_000),
  ];
  const hurry = (): void => void timers.push(setTimeout(() => over.abort('no answer in time'), GRACE_MS));
  if (signal?.aborted) hurry();
  signal?.addEventListener('abort', hurry);
  try {
    return await keepTrying(root, args, Date.now() + ms, over.signal);
  } catch (error) {
    throw new EnvironmentError(`${name}: ${over.signal.reason ?? messageOf(error)}`);
  } finally {
    signal?.removeEventListener('abort', hurry);
    for (const timer of timers) clearTimeout(timer);
  }
}
