import { listNames } from '../../../base/text/names.ts';
import type { Finding } from '../../../core/schemas/finding.ts';
import { describeForeignCode } from '../../checkouts/loads.ts';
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

/** The lines of a message that name errors, or else all of it, without the numbers that differ from run to run. */
export function errorOf(message: string): string {
  return (message.match(ERROR_LINE)?.join('\n') ?? message).replace(
    /0x[\da-f]+|\d+(?=[:)]| ?m?s\b|\.\d)|(?<=[:.]|line )\d+|\/tmp\/\S+/gi,
    '',
  );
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

/** Not to fail is not enough, since the test may not have run. */
export function passesIn(seen: Observation, { check, cause, file, name }: CheckFailure): boolean {
  const run = runOf(seen, check);
  if (!run || cause === 'foreign') return false;
  if (!file && cause !== 'test') return !run.badExit && !run.inventory?.broken.some((problem) => !problem.file);
  const own =
    run.inventory?.tests.filter((test) => test.file === file && (cause !== 'test' || test.name === name)) ?? [];
  if (cause === 'test')
    return own.some(({ status }) => status === 'passed') && own.every(({ status }) => status !== 'failed');
  return own.length > 0 && !run.inventory?.broken.some((problem) => problem.file === file);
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
