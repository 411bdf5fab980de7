import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { EnvironmentError } from '../../core/errors.ts';
import { clip } from '../text/clip.ts';
import { shellWord } from '../text/shell-word.ts';
import { runProcess } from './run.ts';
import type { SandboxSettings } from './sandbox-settings.ts';
import { machineSockets } from './sockets.ts';
import type { Launch } from './start.ts';

/** Turns a launch into one that can write only to its working folder and its step's scratch folder. */
export type Confine = <Job extends Omit<Launch, 'signal'>>(job: Job) => Job;

const IS_LINUX = process.platform === 'linux';
/** A socket's path has room for about 100 characters. Each command has a /dev/shm of its own for this link. */
const SHORT_TEMPORARY = '/dev/shm/tmp';

function quoted(...words: string[]): string {
  return words.map(shellWord).join(' ');
}

function rulesOf(settings: SandboxSettings, cwd: string, scratch: string): object {
  const { network = [], write = [] } = typeof settings === 'object' ? settings : {};
  // Test tools talk to their workers through Unix sockets. Linux allows all or none, so those of others are hidden.
  const sockets = IS_LINUX ? { allowAllUnixSockets: true } : { allowUnixSockets: [cwd, scratch] };
  return {
    network: { allowedDomains: network, deniedDomains: [], allowLocalBinding: true, ...sockets },
    filesystem: {
      denyRead: IS_LINUX ? machineSockets() : [],
      allowWrite: [cwd, scratch, ...write.map((path) => (path.startsWith('~') ? path : resolve(cwd, path)))],
      // Git runs what these name, and Hive's own calls of git are not confined.
      denyWrite: existsSync(join(cwd, '.git/config')) ? [join(cwd, '.git/hooks'), join(cwd, '.git/config')] : [],
    },
  };
}

function confiner(settings: SandboxSettings, scratch: string): Confine {
  const runtime = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/dist/cli.js');
  const temporary = join(scratch, 'tmp');
  mkdirSync(temporary, { recursive: true });
  return (job) => {
    // In a new folder each time, since a confined command can leave anything in the scratch folder.
    const folder = mkdtempSync(join(scratch, 'sandbox-'));
    const file = join(folder, 'rules.json');
    writeFileSync(file, JSON.stringify(rulesOf(settings, job.cwd, scratch)));
    const words = typeof job.command === 'string' ? ['/bin/sh', '-c', job.command] : job.command;
    // The command's own variables, such as NODE_OPTIONS, must not act on the runtime, which is not confined.
    const variables = { TMPDIR: IS_LINUX ? SHORT_TEMPORARY : temporary, ...job.env };
    const own = Object.entries(variables).filter(([, value]) => value !== undefined);
    const removed = Object.entries(job.env ?? {}).filter(([, value]) => value === undefined);
    const script = [
      ...(IS_LINUX ? [quoted('ln', '-s', temporary, SHORT_TEMPORARY)] : []),
      quoted('cd', job.cwd),
      quoted('env', ...own.map(([name, value]) => `${name}=${value}`), ...words),
    ].join(' && ');
    return {
      ...job,
      // The runtime puts stubs of dotfiles into the folder where it starts, and linters would trip over them.
      cwd: folder,
      env: Object.fromEntries(removed),
      command: [process.execPath, runtime, '--settings', file, '-c', script],
    };
  };
}

let isProved = false;

/** Tries the sandbox once first, so that its own failure is never taken for a command's. */
export async function openSandbox(settings: SandboxSettings, scratch: string, signal: AbortSignal): Promise<Confine> {
  const confine = confiner(settings, scratch);
  const trial = isProved ? undefined : await runProcess(confine({ command: 'true', cwd: scratch, signal }));
  signal.throwIfAborted();
  if (trial && trial.code !== 0) {
    const needs = 'On Linux it needs bubblewrap, socat and ripgrep.';
    throw new EnvironmentError(`The sandbox cannot start here. ${needs} ${clip(trial.tail.trim(), 1000)}`);
  }
  isProved = true;
  return confine;
}
