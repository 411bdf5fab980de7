import type { Finding } from '../../core/schemas/finding.ts';
import { describeForeignCode } from '../checkouts/loads.ts';
import type { CheckRun } from './check.ts';
import { unknownFailures } from './known.ts';

const LISTED = 20;
const DETAILED = 5;

/** One reason why a check is red. */
export interface CheckFailure {
  /** The test, or else the file, or else the check. */
  name: string;
  file: string;
  message: string;
  /** `exit` is an exit code that nothing else accounts for. `foreign` is code loaded from outside the checkout. */
  cause: 'test' | 'broken' | 'exit' | 'foreign';
}

export function failuresOf(run: CheckRun, known: string[], base?: CheckRun): CheckFailure[] {
  if (run.foreignCode.length > 0) {
    // Its tests say nothing about this tree, whether they pass or fail.
    return [{ name: run.name, file: '', message: describeForeignCode(run.command, run.foreignCode), cause: 'foreign' }];
  }
  const tests = unknownFailures(run.inventory, known, base?.inventory ?? null).map(({ name, file, message = '' }) => ({
    name,
    file,
    message: `"${name}" fails.\n${message}`.trim(),
    cause: 'test' as const,
  }));
  const broken = (run.inventory?.broken ?? []).map(({ file, message }) => ({
    name: file || run.name,
    file,
    message: `${file || run.command} fails outside any test.\n${message}`.trim(),
    cause: 'broken' as const,
  }));
  const exit = { name: run.name, file: '', message: outputOf(run), cause: 'exit' as const };
  return [...tests, ...broken, ...(run.badExit && tests.length + broken.length === 0 ? [exit] : [])];
}

export function outputOf({ command, exitCode, output }: CheckRun): string {
  return `\`${command}\` exited with ${exitCode}.\n${output}`.trim();
}

/** The first few in full and more by their first line, so that a prompt stays short when everything fails. */
export function toFindings(entries: { file: string; message: string }[], files: ReadonlySet<string>): Finding[] {
  const findings = entries.slice(0, LISTED).map(({ file, message }, index) => ({
    message: index < DETAILED ? message : message.replace(/\n.*/s, ''),
    ...(files.has(file) ? { file } : {}),
  }));
  return entries.length > LISTED ? [...findings, { message: `And ${entries.length - LISTED} more.` }] : findings;
}
