import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { EnvironmentError } from '../../core/errors.ts';
import { clip } from '../text/clip.ts';
import { runProcess } from './run.ts';
import type { SandboxSettings } from './sandbox-settings.ts';
import type { Launch } from './start.ts';

/** Turns a launch into one that can write only to its working folder and its step's scratch folder. */
export type Confine = <Job extends Omit<Launch, 'signal'>>(job: Job) => Job;

function confiner(settings: SandboxSettings, scratch: string): Confine {
  const { network = [], write = [] } = typeof settings === 'object' ? settings : {};
  const runtime = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/dist/cli.js');
  const temporary = join(scratch, 'tmp');
  mkdirSync(temporary, { recursive: true });
  return (job) => {
    const rules = {
      network: { allowedDomains: network, deniedDomains: [], allowLocalBinding: true },
      filesystem: { denyRead: [], allowWrite: [job.cwd, scratch, ...write], denyWrite: [] },
    };
    // In a new folder each time, since a confined command can leave anything in the scratch folder.
    const file = join(mkdtempSync(join(scratch, 'sandbox-')), 'rules.json');
    writeFileSync(file, JSON.stringify(rules));
    const words = typeof job.command === 'string' ? ['/bin/sh', '-c', job.command] : job.command;
    // The command's own variables, such as NODE_OPTIONS, must not act on the runtime, which is not confined.
    const own = Object.entries({ TMPDIR: temporary, ...job.env }).filter(([, value]) => value !== undefined);
    const removed = Object.entries(job.env ?? {}).filter(([, value]) => value === undefined);
    const inside = ['env', ...own.map(([name, value]) => `${name}=${value}`), ...words];
    const script = inside.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
    return {
      ...job,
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
