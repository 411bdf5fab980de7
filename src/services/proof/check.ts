import { constants } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { clip } from '../../base/text/clip.ts';
import { watchLoads } from '../checkouts/loads.ts';
import type { CheckSettings } from '../checkouts/settings.ts';
import { type Inventory, identityOf, inventorySchema, mergeInventories, testsWith } from '../ecosystems/inventory.ts';
import type { CheckLocation } from '../ecosystems/location.ts';
import { watchReport } from '../ecosystems/reports/files.ts';
import { watchRunners } from '../ecosystems/watch.ts';
import { notesOf } from '../workspace/records.ts';
import type { CheckContext } from './context.ts';
import { isKnown } from './known.ts';

const OUTPUT_CHARACTERS = 4000;
const MESSAGE_CHARACTERS = 1200;
/** How shells, make and Python say that a program is not installed, where the exit code does not. */
const NOT_INSTALLED = /\bError 127$|: No module named [\w.]+$|is not recognized as an internal/m;

export interface Check {
  name: string;
  run: string;
  report?: string;
  reruns?: number;
}

export const checkRunSchema = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.number(),
  /** The exit code is not 0, and failed tests do not account for that. */
  badExit: z.boolean(),
  /** Set where its program was missing or it was killed. The machine, not the tree, may then be why it failed. */
  machineFault: z.enum(['missing', 'killed']).optional(),
  output: z.string(),
  inventory: inventorySchema.nullable(),
  flaky: z.array(z.string()),
  /** The project's files that it loaded from outside its checkout. */
  foreignCode: z.array(z.string()),
  milliseconds: z.number().optional(),
  /** Its runner can be told to run only some files. */
  selectsFiles: z.boolean().optional(),
});

export type CheckRun = z.infer<typeof checkRunSchema>;

export interface RunOptions {
  /** By variable, text to put before its value, so that the changed lines are traced. */
  traced?: Record<string, string>;
  /** Only whether a test fails is of interest. */
  stopsAtFailure?: boolean;
  /** The other test files may be left out. */
  onlyFiles?: string[];
}

export function listChecks(checks: Record<string, CheckSettings>): Check[] {
  return Object.entries(checks).map(([name, check]) => ({
    name,
    ...(typeof check === 'string' ? { run: check } : check),
  }));
}

/** Makes a text the same in every checkout. */
function normalize(text: string, { directory }: CheckLocation): string {
  return stripVTControlCharacters(text)
    .replaceAll(`${directory}/`, '')
    .replaceAll(notesOf(directory), '<notes>')
    .replaceAll(directory, '.');
}

function normalizeInventory(inventory: Inventory, location: CheckLocation): Inventory {
  for (const test of inventory.tests)
    Object.assign(test, { name: normalize(test.name, location), title: normalize(test.title, location) });
  for (const entry of [...inventory.tests, ...inventory.broken, ...inventory.cutShort]) {
    entry.message &&= clip(
      normalize(entry.message, location).replace(/^ +at .*\bnode:.*\n?/gm, ''),
      MESSAGE_CHARACTERS,
    );
  }
  return inventory;
}

async function runOnce(
  context: CheckContext,
  check: Check,
  location: CheckLocation,
  options: RunOptions,
): Promise<CheckRun> {
  const loads = watchLoads(context.root, location.directory, context.scratch);
  for (const [name, text] of Object.entries(options.traced ?? {})) loads.env[name] = text + (loads.env[name] ?? '');
  const watch = check.report
    ? await watchReport(location, check.report)
    : await watchRunners(context.scratch, {
        location,
        command: check.run,
        env: { ...process.env, ...loads.env },
        continueAfterFailures: context.settings.knownFailures.length > 0,
        onlyFiles: options.onlyFiles?.map((file) => join(location.directory, file)),
        stopAtFailure: Boolean(options.stopsAtFailure) && context.settings.knownFailures.length === 0,
      });
  const start = performance.now();
  const { code, signal, tail } = await context.run({
    command: check.run,
    cwd: location.directory,
    // Without CI, runners such as vitest wait for changes and never end.
    env: { ...loads.env, ...watch.env, CI: 'true' },
  });
  const milliseconds = Math.round(performance.now() - start);
  const { inventories, failuresSetExitCode, selectsFiles } = await watch.read();
  const inventory = inventories.length > 0 ? normalizeInventory(mergeInventories(inventories), location) : null;
  const exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
  const isMissing =
    [126, 127].includes(exitCode) || (exitCode !== 0 && !inventory?.tests.length && NOT_INSTALLED.test(tail));
  const isKilled = [constants.signals.SIGKILL, constants.signals.SIGTERM].includes(exitCode - 128);
  const isExplained =
    failuresSetExitCode && code !== null && !isMissing && !isKilled && testsWith(inventory, 'failed').length > 0;
  return {
    name: check.name,
    command: check.run,
    exitCode,
    badExit: exitCode !== 0 && !isExplained,
    machineFault: isMissing ? 'missing' : isKilled ? 'killed' : undefined,
    output: clip(normalize(tail, location), OUTPUT_CHARACTERS),
    inventory,
    flaky: [],
    foreignCode: loads.read(),
    milliseconds,
    selectsFiles,
  };
}

/** Whether a run is red, leaving aside the tests that may be. */
function isRed({ badExit, inventory }: CheckRun, known: string[]): boolean {
  const failures = testsWith(inventory, 'failed').filter((test) => !isKnown(test, known));
  return badExit || failures.length > 0 || Boolean(inventory?.broken.length);
}

/** A test is flaky where one of two runs saw it fail and the other saw it pass. */
function combine(first: CheckRun, second: CheckRun, known: string[]): CheckRun {
  const failedBefore = testsWith(first.inventory, 'failed');
  if (!second.inventory)
    return failedBefore.length > 0 ? first : { ...second, flaky: second.badExit ? [] : [second.name] };
  const failedIds = new Set(failedBefore.map(identityOf));
  const passedIds = new Set(testsWith(first.inventory, 'passed').map(identityOf));
  const flaky = new Set(first.flaky);
  const tests = second.inventory.tests.map((test) => {
    const id = identityOf(test);
    const recovered = test.status === 'passed' && failedIds.has(id);
    const lapsed = test.status === 'failed' && passedIds.has(id) && !failedIds.has(id);
    if (recovered || lapsed) flaky.add(test.name);
    return lapsed ? { ...test, status: 'passed' as const } : test;
  });
  const ranAgain = new Set(tests.filter((test) => test.status !== 'skipped').map(identityOf));
  tests.push(...failedBefore.filter((test) => !ranAgain.has(identityOf(test))));
  const run = { ...second, inventory: { ...second.inventory, tests } };
  if (flaky.size === 0 && !isRed(run, known)) flaky.add(run.name);
  return { ...run, flaky: [...flaky] };
}

export async function runCheck(
  context: CheckContext,
  check: Check,
  location: CheckLocation,
  options: RunOptions = {},
): Promise<CheckRun> {
  const { knownFailures } = context.settings;
  let run = await runOnce(context, check, location, options);
  for (let left = check.reruns ?? 0; left > 0 && isRed(run, knownFailures); left--) {
    run = combine(run, await runOnce(context, check, location, options), knownFailures);
  }
  return run;
}
