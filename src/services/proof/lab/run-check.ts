// Runs one check in a checkout that is ready, and reads what its runners and watchers tell.
import { mkdirSync, mkdtempSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { quote } from 'shell-quote';
import { allowingLine } from '../../../base/process/confine/index.ts';
import type { Finished, Job } from '../../../base/process/run.ts';
import { clip } from '../../../base/text/clip.ts';
import { withoutLibraryFrames } from '../../../base/text/frames.ts';
import { TimeoutError } from '../../../core/errors.ts';
import { readCallers } from '../../checkouts/calls.ts';
import { watchLoads } from '../../checkouts/loads.ts';
import { readUses } from '../../checkouts/uses.ts';
import { type Inventory, mergeInventories } from '../../ecosystems/inventory.ts';
import type { CheckLocation } from '../../ecosystems/location.ts';
import { watchReport } from '../../ecosystems/reports/files.ts';
import type { Results, Watch } from '../../ecosystems/runner.ts';
import { watchRunners } from '../../ecosystems/watch.ts';
import { usesOfMembers } from '../../ecosystems/workspace.ts';
import { readIfPresent, remove } from '../../workspace/files.ts';
import { notesOf } from '../../workspace/records.ts';
import type { Check } from '../checks.ts';
import type { CheckContext } from '../context.ts';
import { type CheckRun, type Experiment, testFilesOf } from '../experiment.ts';
import { unlessLingering } from './lingering.ts';
import { withSilenceNotice } from './progress.ts';

const OUTPUT_CHARACTERS = 4000;
const MESSAGE_CHARACTERS = 1200;
/** How shells, make and Python say that a program is not installed, where the exit code does not. */
const NOT_INSTALLED = /\bError 127$|: No module named [\w.]+$|is not recognized as an internal/m;

/** One check's part in an experiment. */
export interface CheckJob {
  check: Check;
  experiment: Experiment;
  location: CheckLocation;
  /** By variable, text to put before its value, so that the changed lines are traced. */
  traced?: Record<string, string>;
  /** Where tracers and marks leave their facts. */
  factsFolder: string;
  /** After this long it is ended. By default the step's limit holds. */
  patienceMs?: number;
  /** The base's whole run. With it, a run that has new failures and does not exit is ended. */
  base?: CheckRun;
}

/** Makes a text the same in every checkout. */
function normalize(text: string, { directory }: CheckLocation): string {
  return stripVTControlCharacters(text)
    .replaceAll(`${pathToFileURL(directory)}/`, '')
    .replaceAll(`${directory}/`, '')
    .replaceAll(notesOf(directory), '<notes>')
    .replaceAll(directory, '.');
}

/** A framework's frames can fill the whole limit, so they go before anything is cut. */
function shorten(message: string): string {
  return message.length > MESSAGE_CHARACTERS ? clip(withoutLibraryFrames(message), MESSAGE_CHARACTERS) : message;
}

function normalizeInventory(inventory: Inventory, location: CheckLocation): Inventory {
  const files = [...testFilesOf([{ inventory }])].filter((file) => location.files.has(file));
  const texts = new Map(files.map((file) => [file, readIfPresent(join(location.directory, file))]));
  for (const test of inventory.tests) if (texts.get(test.file)?.includes(test.title) === false) test.generated = true;
  for (const test of inventory.tests)
    Object.assign(test, { name: normalize(test.name, location), title: normalize(test.title, location) });
  for (const entry of [...inventory.tests, ...inventory.broken, ...inventory.cutShort]) {
    entry.message &&= shorten(normalize(entry.message, location).replace(/^ +at .*(\bnode:|\/injected\/).*\n?/gm, ''));
  }
  return inventory;
}

async function start(
  context: CheckContext,
  { experiment, location, factsFolder, patienceMs }: CheckJob,
  job: Job,
  folder: string,
): Promise<Finished & Pick<CheckRun, 'confined'>> {
  const { confined, side, what } = experiment;
  const signal = patienceMs ? AbortSignal.timeout(Math.ceil(patienceMs)) : job.signal;
  try {
    if (!confined)
      return await withSilenceNotice(context, `${job.command} on ${what}`, (onOutput) =>
        context.run({ ...job, onOutput, signal }),
      );
    const { directory } = location;
    const cargoTarget = job.env?.CARGO_TARGET_DIR;
    if (cargoTarget) mkdirSync(cargoTarget, { recursive: true });
    const run = await context.runConfined(
      { ...job, signal, env: { ...job.env, HIVE_DIAGNOSTICS: join(folder, 'diagnostics.jsonl') } },
      {
        settings: context.settings.confine,
        write: [directory, folder, factsFolder, ...(cargoTarget ? [cargoTarget] : [])],
        caches: join(notesOf(directory), 'caches'),
        memoryBytes: confined.memoryBytes,
        explain: confined.explains,
      },
    );
    const line = confined.explains ? allowingLine(run, context.settings.confine) : undefined;
    return {
      ...run,
      confined: { hung: signal.aborted || run.outOfMemory, peakBytes: run.peakBytes, allowingLine: line },
    };
  } catch (error) {
    // A hang of the base's code may be what the change mends.
    if (!(error instanceof TimeoutError) || (side === 'candidate' && !confined)) throw error;
    return { code: null, signal: 'SIGKILL', tail: error.message, stderrTail: '' };
  }
}

function exitOf(
  { code, signal, tail }: Finished,
  inventory: Inventory | null,
  failuresSetExitCode: boolean,
): Pick<CheckRun, 'exitCode' | 'badExit' | 'machineFault'> {
  const exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
  const { tests = [], broken = [] } = inventory ?? {};
  if ([126, 127].includes(exitCode) || (exitCode !== 0 && tests.length === 0 && NOT_INSTALLED.test(tail)))
    return { exitCode, badExit: true, machineFault: 'missing' };
  if ([constants.signals.SIGKILL, constants.signals.SIGTERM].includes(exitCode - 128))
    return { exitCode, badExit: true, machineFault: 'killed' };
  const hasFailure = tests.some(({ status }) => status === 'failed') || broken.some(({ file }) => file);
  return { exitCode, badExit: exitCode !== 0 && !(failuresSetExitCode && hasFailure && code !== null) };
}

async function startWatch(
  { check, experiment, location }: CheckJob,
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<Watch> {
  const { only, goesOn = false, confined, marks, keepsLinters, unwatched } = experiment;
  if (check.report) return watchReport(location, check.report);
  if (unwatched) return { env: {}, read: async () => ({ inventories: [] }) };
  return watchRunners(folder, {
    location,
    command: check.run,
    env: { ...process.env, ...env },
    continueAfterFailures: goesOn,
    stopAtFailure: Boolean(confined?.stopsAtFailure),
    onlyFiles: only?.files?.filter((file) => location.files.has(file)).map((file) => join(location.directory, file)),
    onlyPackages: only?.files?.filter((file) => !location.files.has(file)),
    onlyTests: only?.tests,
    idleTests: only?.idle?.map(({ file, name }) => ({ file: join(location.directory, file), name })),
    skipsLinters: Boolean(marks || confined?.alter || (only && !keepsLinters)),
  });
}

export async function runCheck(context: CheckContext, job: CheckJob): Promise<CheckRun> {
  const { check, experiment, location, traced = {} } = job;
  const { trace } = experiment;
  const folder = mkdtempSync(join(context.scratch, 'run-'));
  const usesFolder = join(folder, 'uses');
  mkdirSync(usesFolder);
  const loads = watchLoads(context.root, location.directory, folder);
  for (const [name, text] of Object.entries(traced)) loads.env[name] = text + (loads.env[name] ?? '');
  const watch = await startWatch(job, folder, loads.env);
  const uses = { HIVE_USES_FOLDER: trace && usesFolder, HIVE_USES_CHECKOUT: trace && location.directory };
  // Without CI, runners such as vitest wait for changes and never end.
  const env = { ...loads.env, ...watch.env, ...uses, CI: 'true' };
  const command = [check.run, ...(watch.addedArguments ?? []).map((word) => quote([word]))].join(' ');
  const startedAt = performance.now();
  const end = await unlessLingering(watch, job.base, (signal) =>
    start(context, job, { command, cwd: location.directory, env, signal }, folder),
  );
  const milliseconds = Math.round(performance.now() - startedAt);
  // What a runner wrote until it was ended may be unreadable.
  const {
    inventories,
    failuresSetExitCode,
    members = [],
    ...abilities
  }: Results = end.confined?.hung ? { inventories: [], failuresSetExitCode: true } : await watch.read();
  const inventory = inventories.length > 0 ? normalizeInventory(mergeInventories(inventories), location) : null;
  const ofMembers = usesOfMembers(members, inventory?.tests ?? [], location.files);
  const run: CheckRun = {
    name: check.name,
    command: check.run,
    ...exitOf(end, inventory, Boolean(failuresSetExitCode)),
    output: clip(normalize(end.tail, location), OUTPUT_CHARACTERS),
    inventory,
    foreignCode: loads.read(),
    milliseconds,
    ...abilities,
    uses: trace && readUses(usesFolder, location, testFilesOf([{ inventory }]), ofMembers),
    callers: trace && readCallers(usesFolder, location),
    confined: end.confined,
  };
  remove(folder);
  return run;
}
