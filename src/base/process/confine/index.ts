// Runs code that Hive or a model made up, so that it cannot harm the user's files or servers.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { homedir, networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { EnvironmentError } from '../../../core/errors.ts';
import { clip } from '../../text/clip.ts';
import { injectedPath } from '../injected.ts';
import { type Job, runProcess } from '../run.ts';
import { cacheVariables } from './caches.ts';
import { type Report, type Rules, report } from './protocol.ts';
import type { ConfinedRun } from './result.ts';
import { allowancesOf, type ConfineSettings, memoryCap } from './settings.ts';

export { allowingLine } from './advice.ts';

export interface Bounds {
  /** With `false`, nothing is confined. */
  settings: ConfineSettings | undefined;
  /** The folders that may be written. The working folder is not implied. */
  write: string[];
  /** A folder for build caches that stand in for the user's. Runs that share it share them. */
  caches: string;
  /** Ports of this machine that may be reached. */
  ports?: number[];
  /** Counts where it is below the cap of the settings. */
  memoryBytes?: number;
  /** Also lists the folders and removals that were refused, which slows each of those calls a little. */
  explain?: boolean;
}

export type { ConfinedRun };

const ASIDE_PREFIX = 'HIVE_ASIDE_';
const WAY_OUT = 'To run such code with all your rights, put `confine: false` in hive.yaml.';

function realPaths(paths: string[], cwd: string): string[] {
  return paths
    .map((path) => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir())))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path));
}

function rulesOf(bounds: Bounds, cwd: string, temporary: string, reportFile: string): Rules {
  const allowed = allowancesOf(bounds.settings);
  const { write = [], reach = [], network = false } = allowed;
  const sockets = reach.filter((each) => typeof each === 'string');
  return {
    write: realPaths([...bounds.write, bounds.caches, temporary, ...write], cwd),
    ports: [...(bounds.ports ?? []), ...reach.filter((each) => typeof each === 'number')],
    sockets: sockets.flatMap((name) => (name.startsWith('@') ? [name] : realPaths([name], cwd))),
    network,
    addresses: Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address)),
    memoryBytes: Math.min(memoryCap(allowed), bounds.memoryBytes ?? Number.POSITIVE_INFINITY),
    explain: bounds.explain ?? false,
    asidePrefix: ASIDE_PREFIX,
    reportFile,
  };
}

function withNodeVariablesAside(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const own = Object.entries({ ...process.env, ...env }).filter(([name]) => name.startsWith('NODE_'));
  const moved = own.flatMap(([name, value]) => [
    [name, undefined],
    [ASIDE_PREFIX + name, value],
  ]);
  return { ...env, ...Object.fromEntries(moved) };
}

function readReports(file: string): Report[] {
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => report.parse(JSON.parse(line)));
}

function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Tests leave folders that even their owner may not enter.
    spawnSync('/bin/chmod', ['-R', 'u+rwx', folder]);
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives `prepare` a private temporary folder, and runs the job with the variables that it returns. */
async function launch(
  job: Job,
  bounds: Bounds,
  prepare: (temporary: string) => Promise<NodeJS.ProcessEnv>,
): Promise<ConfinedRun> {
  // Not in Hive's own folders, since a socket's path has room for only about 100 characters.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hive-')));
  try {
    const [temporary, reportFile] = [join(folder, 'tmp'), join(folder, 'report')];
    mkdirSync(temporary);
    const env = { ...job.env, ...(await prepare(temporary)), TMPDIR: temporary, TMP: temporary, TEMP: temporary };
    const finished = await runProcess({
      ...job,
      env: withNodeVariablesAside(env),
      command: [
        process.execPath,
        injectedPath('base/process/confine/injected/launch.cjs'),
        JSON.stringify(rulesOf(bounds, job.cwd, temporary, reportFile)),
        ...(typeof job.command === 'string' ? ['/bin/sh', '-c', job.command] : job.command),
      ],
    });
    const hasReport = existsSync(reportFile);
    const reports = hasReport ? readReports(reportFile) : [];
    const unable = reports.find((each) => each.unable)?.unable;
    if (unable || !(hasReport || job.signal.aborted))
      throw new EnvironmentError(unable ?? `The launcher failed: ${clip(finished.tail.trim(), 500)}`);
    return {
      ...finished,
      temporary,
      outOfMemory: reports.some((each) => each.outOfMemory),
      peakBytes: Math.max(0, ...reports.map((each) => each.peakBytes ?? 0)),
      refused: reports.flatMap((each) => each.refused ?? []),
    };
  } finally {
    removeFolder(folder);
  }
}

async function tryConfining(): Promise<string | undefined> {
  if (!['linux', 'darwin'].includes(process.platform)) return 'That needs Linux or macOS; on Windows, use WSL 2.';
  const job = { command: 'exit 0', cwd: '/', signal: new AbortController().signal };
  try {
    const { code, tail } = await launch(job, { settings: true, write: [], caches: '/dev/null' }, async () => ({}));
    return code === 0 ? undefined : `A confined shell failed: ${clip(tail.trim(), 500)}`;
  } catch (error) {
    if (error instanceof EnvironmentError) return error.message;
    throw error;
  }
}

let obstacle: Promise<string | undefined> | undefined;

/** Why this machine cannot confine code, and what to do about it. Undefined if it can. */
export async function whyNotConfinable(): Promise<string | undefined> {
  obstacle ??= tryConfining();
  const reason = await obstacle;
  return reason && `This machine cannot confine code. ${reason} ${WAY_OUT}`;
}

/** As `runProcess`. Throws `EnvironmentError`, without running anything, where the job cannot be confined. */
export async function runConfined(job: Job, bounds: Bounds): Promise<ConfinedRun> {
  if (bounds.settings === false) return { ...(await runProcess(job)), outOfMemory: false, peakBytes: 0, refused: [] };
  const reason = await whyNotConfinable();
  if (reason) throw new EnvironmentError(reason);
  const { signal } = job;
  // A short time limit may run out while the caches are prepared. That is an abort like any other.
  return launch(job, bounds, (temporary) => cacheVariables(job, bounds.caches, temporary)).catch((error) => {
    if (!signal.aborted || error !== signal.reason) throw error;
    return { code: null, signal: 'SIGTERM', tail: '', stderrTail: '', outOfMemory: false, peakBytes: 0, refused: [] };
  });
}
