import which from 'which';
import { listNames } from '../../base/text/names.ts';
import { type Failed, failed, type Rejected, rejected } from '../../core/outcome.ts';
import type { Finding } from '../../core/schemas/finding.ts';
import { describeForeignCode } from '../checkouts/loads.ts';
import { findMissing } from '../checkouts/missing.ts';
import { testsWith } from '../ecosystems/inventory.ts';
import { adviseOnVenv } from '../ecosystems/python/environment.ts';
import type { CheckRun } from './check.ts';
import type { Side } from './comparison.ts';
import type { CheckContext } from './context.ts';
import { type CheckFailure, failuresOf, outputOf, toFindings } from './failures.ts';

/** A follow-up in which the executor changes nothing is refused, unless it says that nothing is left to do. */
const GO_ON = 'hive continue "The set-up is mended. Report unchanged if the work is complete."';

function isMachinesFault(run: CheckRun, base: CheckRun | undefined): boolean {
  if (run.machineFault !== 'missing') return false;
  if (base) return base.machineFault === 'missing';
  // In a new project, what a script of its own calls is the executor's to provide.
  const [program = ''] = run.command.split(' ');
  return !/^(npm|pnpm|yarn|bun|make)$/.test(program) || !which.sync(program, { nothrow: true });
}

/** The runner was made to exit with 0 in the middle of its tests. */
function wasSilenced({ exitCode, inventory }: CheckRun, base: CheckRun | undefined): boolean {
  const isUnfinished = (run?: Pick<CheckRun, 'inventory'>): boolean =>
    Boolean(run?.inventory?.broken.some((problem) => problem.unfinished));
  return (
    exitCode === 0 && testsWith(inventory, 'failed').length === 0 && isUnfinished({ inventory }) && !isUnfinished(base)
  );
}

function sentenceOf({ command, exitCode }: CheckRun, failures: CheckFailure[]): string {
  if (failures[0]?.cause === 'foreign') return failures[0].message;
  const names = listNames(failures.filter(({ cause, file }) => cause === 'test' || file).map(({ name }) => name));
  return names
    ? `\`${command}\` fails: ${names}`
    : `\`${command}\` ${exitCode === 0 ? 'fails outside any test' : `exited with ${exitCode}`}`;
}

/** Tells the executor which failures it did not cause, so that it does not search its own change for them. */
function sharedWithBase(failures: CheckFailure[], onBase: CheckFailure[]): Finding[] {
  const keyOf = ({ cause, file, name }: CheckFailure): string => JSON.stringify([cause, file, name]);
  const old = new Set(onBase.map(keyOf));
  const shared = failures.filter((failure) => old.has(keyOf(failure))).map(({ name }) => name);
  if (shared.length === 0) return [];
  const count = shared.length === failures.length ? 'All of these' : `${shared.length} of these ${failures.length}`;
  const advice = 'They must pass all the same, unless the user lists them under knownFailures.';
  return [
    { message: `${count} failures also occur on the base, without this change: ${listNames(shared)}. ${advice}` },
  ];
}

/** Undefined where every check passes on the candidate, apart from known failures. */
export function rejectFailedChecks(
  { root, settings }: CheckContext,
  base: Side,
  candidate: Side,
): Rejected | Failed | undefined {
  const pairs = candidate.runs.map((run, index) => ({ run, before: base.runs[index] }));
  const missing = pairs.find(({ run, before }) => isMachinesFault(run, before))?.run;
  if (missing) {
    const cause = `The check "${missing.name}" needs a program that is missing: ${outputOf(missing)}`;
    return failed('environment', cause + adviseOnVenv(root));
  }
  const misled = pairs.find(({ run, before }) => run.foreignCode.length > 0 && before?.foreignCode.length)?.run;
  if (misled) {
    const advice =
      'Let `setup` install the project in the checkout, or list those files in `copy` if they are an ignored dependency.';
    return failed('environment', `${describeForeignCode(misled.command, misled.foreignCode)}. ${advice}`);
  }
  const red = pairs
    .map(({ run, before }) => ({ run, before, failures: failuresOf(run, settings.knownFailures, before) }))
    .filter(({ failures }) => failures.length > 0);
  if (red.length === 0) return undefined;
  const findings = red.flatMap(({ run, before, failures }) => [
    ...toFindings(failures, candidate.tree.files),
    ...(failures[0]?.cause === 'exit' ? [] : [{ message: outputOf(run) }]),
    ...sharedWithBase(failures, before ? failuresOf(before, settings.knownFailures) : []),
  ]);
  const kind = red.every(({ run, before }) => wasSilenced(run, before)) ? 'tampering' : 'check_failed';
  const message = red.map(({ run, failures }) => sentenceOf(run, failures)).join('; ');
  const baseIsRed = base.runs.some((run) => failuresOf(run, settings.knownFailures).length > 0);
  return { ...rejected(kind, message, findings), baseIsRed };
}

/** A failure of the set-up: the tests lack the same thing on both sides, so the change neither caused nor mended it. */
export async function failBrokenSetup(context: CheckContext, base: Side, candidate: Side): Promise<Failed | undefined> {
  for (const [index, run] of candidate.runs.entries()) {
    const before = base.runs[index];
    const now = await findMissing(context, candidate.tree, run);
    if (!before || now.length === 0) continue;
    const old = await findMissing(context, base.tree, before);
    const missing = now.find(({ what }) => old.some((each) => each.what === what));
    if (!missing) continue;
    const cause = `The check "${run.name}" cannot load its tests, on the base either: they need ${missing.what}.`;
    return failed(
      'environment',
      `${cause} ${missing.remedy}${adviseOnVenv(context.root)}\nThen go on with the work so far: ${GO_ON}`,
    );
  }
  return undefined;
}
