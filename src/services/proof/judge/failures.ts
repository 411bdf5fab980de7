import { listNames } from '../../../base/text/names.ts';
import type { Finding } from '../../../core/schemas/finding.ts';
import { describeForeignCode } from '../../checkouts/loads.ts';
import { identityOf } from '../../ecosystems/inventory.ts';
import { type CheckRun, type Observation, runOf } from '../experiment.ts';
import { unknownFailures } from './known.ts';

const LISTED = 20;
const DETAILED = 5;
/** Hive cannot see an agent's own run of the tests, so only such an error shows that it held a port. */
const PORT_TAKEN = /EADDRINUSE|address already in use/i;
const ERROR_LINE = /^(?:E +)?(?:Uncaught )?[\w.]*(?:Error|Exception)\b.*/gm;

/** One reason why a check is red. */
export interface CheckFailure {
  check: string;
  /** The test, or else the file, or else the check. */
  name: string;
  title: string;
  file: string;
  message: string;
  /** `exit` is an exit code that nothing else accounts for. `foreign` is code loaded from outside the checkout. */
  cause: 'test' | 'broken' | 'exit' | 'foreign';
}

export function keyOf({ check, cause, file, name }: CheckFailure): string {
  return JSON.stringify([check, cause, file, name]);
}

export function isCollision({ message }: CheckFailure): boolean {
  return PORT_TAKEN.test(message);
}

/** Without the lines, times, addresses and temporary paths that differ from run to run. */
export function withoutPlaces(message: string): string {
  return message.replace(/0x[\da-f]+|(?<=\w:|line )\d+(:\d+)?|[\d.]+ ?m?s\b|\/tmp\/\S+/gi, '');
}

/** The lines of a message that name errors, or else all of it. */
export function errorOf(message: string): string {
  return withoutPlaces(message.match(ERROR_LINE)?.join('\n') ?? message);
}

export function errorKindsOf(message: string): string {
  return [...new Set(message.match(ERROR_LINE)?.map((line) => /\w*(Error|Exception)/.exec(line)?.[0]))].join();
}

export function outputOf({ command, exitCode, output }: CheckRun): string {
  return `\`${command}\` ${exitCode === 0 ? 'printed:' : `exited with ${exitCode}.`}\n${output}`.trim();
}

export function failuresOf(run: CheckRun, known: string[], base?: CheckRun): CheckFailure[] {
  const { name: check, command, inventory } = run;
  const ofCheck = { check, name: check, title: check, file: '' };
  // Its tests say nothing about this tree, whether they pass or fail.
  if (run.foreignCode.length > 0)
    return [{ ...ofCheck, message: describeForeignCode(command, run.foreignCode), cause: 'foreign' }];
  const tests = unknownFailures(inventory, known, base?.inventory ?? null).map(
    ({ name, title, file, message = '' }): CheckFailure => ({
      check,
      name,
      title,
      file,
      message: `"${name}" fails.\n${message}`.trim(),
      cause: 'test',
    }),
  );
  const broken = (inventory?.broken ?? []).map(
    ({ file, message }): CheckFailure => ({
      ...ofCheck,
      name: file || check,
      file,
      message: `${file || command} fails outside any test.\n${message}`.trim(),
      cause: 'broken',
    }),
  );
  const isAccountedFor = !run.badExit || broken.some(({ file }) => !file);
  return [
    ...tests,
    ...broken,
    ...(isAccountedFor ? [] : [{ ...ofCheck, message: outputOf(run), cause: 'exit' as const }]),
  ];
}

/** With `isPart`, a runner's exit code means little: it may have missed a coverage threshold, or found none of the files. */
export function failuresIn(
  seen: Observation,
  known: string[],
  { base, isPart }: { base?: Observation; isPart?: boolean } = {},
): CheckFailure[] {
  if (seen.obstacle)
    return [{ check: '', name: 'setup', title: 'setup', file: '', message: seen.obstacle.message, cause: 'broken' }];
  return seen.runs.flatMap((run) =>
    failuresOf({ ...run, badExit: run.badExit && !(isPart && run.inventory) }, known, base && runOf(base, run.name)),
  );
}

const indexes = new WeakMap<CheckRun, Map<string, Set<string>>>();

/** By each test's identity and by each file. A change may break thousands of tests, and each is looked up. */
function statusesIn(run: CheckRun): Map<string, Set<string>> {
  const known = indexes.get(run);
  if (known) return known;
  const index = new Map<string, Set<string>>();
  for (const test of run.inventory?.tests ?? [])
    for (const key of [identityOf(test), test.file]) index.set(key, (index.get(key) ?? new Set()).add(test.status));
  indexes.set(run, index);
  return index;
}

/** Not to fail is not enough, since the test may not have run. */
export function passesIn(seen: Observation, { check, cause, file, name }: CheckFailure): boolean {
  const run = runOf(seen, check);
  if (!run || cause === 'foreign') return false;
  if (!file && cause !== 'test') return !run.badExit && !run.inventory?.broken.some((problem) => !problem.file);
  const statuses = statusesIn(run);
  if (cause !== 'test') return statuses.has(file) && !run.inventory?.broken.some((problem) => problem.file === file);
  const own = statuses.get(identityOf({ file, name }));
  return Boolean(own?.has('passed') && !own.has('failed'));
}

/** A check's exit code says nothing new beside its other failures. */
export function withoutPlainExits(failures: CheckFailure[]): CheckFailure[] {
  const explained = new Set(failures.filter(({ cause }) => cause !== 'exit').map(({ check }) => check));
  return failures.filter(({ cause, check }) => cause !== 'exit' || !explained.has(check));
}

/** The first few in full and more by their first line, so that a prompt stays short. One error is shown once. */
export function toFindings(
  entries: { file: string; name: string; message: string }[],
  files: ReadonlySet<string>,
): Finding[] {
  const byError = new Map<string, typeof entries>();
  for (const entry of entries) {
    const error =
      entry.message
        .match(ERROR_LINE)
        ?.filter((line) => !/Assertion/.test(line))
        .at(-1) ?? entry.message;
    byError.set(error, [...(byError.get(error) ?? []), entry]);
  }
  const findings = [...byError.values()]
    .slice(0, LISTED)
    .map(([{ file = '', message = '' } = {}, ...others], index) => {
      const more = others.length > 0 ? `\nWith the same error: ${listNames(others.map(({ name }) => name))}` : '';
      return {
        message: (index < DETAILED ? message : message.replace(/\n.*/s, '')) + more,
        ...(files.has(file) ? { file } : {}),
      };
    });
  return byError.size > LISTED ? [...findings, { message: `And ${byError.size - LISTED} more.` }] : findings;
}
