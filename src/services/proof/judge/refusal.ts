// Writes the message for a candidate that failed.
import { listNames } from '../../../base/text/names.ts';
import { type Rejected, rejected } from '../../../core/outcome.ts';
import type { Finding } from '../../../core/schemas/finding.ts';
import { testsWith } from '../../ecosystems/inventory.ts';
import { type CheckRun, type Observation, runOf } from '../experiment.ts';
import type { Case } from './comparison.ts';
import { type CheckFailure, failuresIn, keyOf, outputOf, toFindings, withoutPlainExits } from './failures.ts';

/** The runner was made to exit with 0 in the middle of its tests. */
function wasSilenced(run: CheckRun, base: CheckRun | undefined): boolean {
  const isUnfinished = (each?: CheckRun): boolean =>
    Boolean(each?.inventory?.broken.some(({ unfinished }) => unfinished));
  const hasFailure =
    testsWith(run.inventory, 'failed').length > 0 || run.inventory?.broken.some(({ unfinished }) => !unfinished);
  return run.exitCode === 0 && !hasFailure && isUnfinished(run) && !isUnfinished(base);
}

function sentenceOf({ command, exitCode }: CheckRun, failures: CheckFailure[]): string {
  if (failures[0]?.cause === 'foreign') return failures[0].message;
  const names = listNames(failures.filter(({ cause, file }) => cause === 'test' || file).map(({ name }) => name));
  return `\`${command}\` ${names ? `fails: ${names}` : exitCode === 0 ? 'fails outside any test' : `exited with ${exitCode}`}`;
}

/** Tells the executor which failures it did not cause, so that it does not search its own change for them. */
function sharedWithBase(failures: CheckFailure[], old: ReadonlySet<string>): Finding[] {
  const shared = failures.filter((failure) => old.has(keyOf(failure)));
  if (shared.length === 0) return [];
  const advice = shared.every(({ cause }) => cause === 'exit')
    ? 'They must pass all the same. If the command is not the right one, `hive setup --from-ci` takes those of your CI.'
    : 'They must pass all the same, unless a person lists them under knownFailures in hive.yaml.';
  const names = listNames(shared.map(({ name }) => name));
  return [{ message: `These also fail on the base, without this change: ${names}. ${advice}` }];
}

/** The output is needed where a file broke, a test gave no error, or a later step of the command failed. */
function outputFinding(run: CheckRun, failures: CheckFailure[]): Finding {
  const isExplained = failures
    .filter(({ check }) => check === run.name)
    .every(({ cause, name, file, message }) => cause === 'test' && name !== file && message.includes('\n'));
  return { message: outputOf(run), ...(isExplained && { supplementary: true }) };
}

export function refuse(
  { base, survey }: Case,
  candidate: Observation,
  failures: CheckFailure[],
  notes: string[] = [],
): Rejected {
  const onBase = new Set(failuresIn(base, survey.knownFailures).map(keyOf));
  // Only the first few are named, so those that the change caused go first.
  const isOld = (failure: CheckFailure): number => Number(onBase.has(keyOf(failure)));
  const sorted = failures.toSorted((one, other) => isOld(one) - isOld(other));
  const red = candidate.runs
    .map((run) => ({ run, own: withoutPlainExits(sorted.filter(({ check }) => check === run.name)) }))
    .filter(({ own }) => own.length > 0);
  const findings = red.flatMap(({ run, own }) => [
    ...toFindings(own, survey.files.candidate),
    ...(own[0]?.cause === 'exit' ? [] : [outputFinding(run, failures)]),
    ...sharedWithBase(own, onBase),
  ]);
  const kind = red.every(({ run }) => wasSilenced(run, runOf(base, run.name))) ? 'tampering' : 'check_failed';
  const message = red.map(({ run, own }) => sentenceOf(run, own)).join('; ');
  return {
    ...rejected(kind, message, [...findings, ...notes.map((message) => ({ message }))]),
    baseIsRed: onBase.size > 0,
  };
}
