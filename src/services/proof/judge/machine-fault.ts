// Finds the failures that no change to the code would mend.
import { posix } from 'node:path';
import { type Failed, failed } from '../../../core/outcome.ts';
import { describeForeignCode } from '../../checkouts/loads.ts';
import { buildErrorIn, isSource } from '../../ecosystems/table.ts';
import { type CheckRun, type Observation, runOf } from '../experiment.ts';
import type { Case } from './comparison.ts';
import { errorOf, failuresOf, outputOf, withoutPlainExits } from './failures.ts';

/** A follow-up in which the executor changes nothing is refused, unless it says that nothing is left to do. */
const GO_ON =
  'Then go on with the work so far: hive continue "The environment is mended. Report unchanged if the work is complete."';
const USUAL_MEND =
  'If they need a step first, name it as "setup" in hive.yaml; if they need ignored files, list those under "copy". `hive setup --from-ci` takes the steps from your CI.';
const LAST_LINES = 15;
const FIRST_ERRORS = 3;
export const STACK_TRACE = /^\s+at .*:\d+|^Traceback/m;
/** How compilers and type checkers refuse a file. */
export const NOT_COMPILED =
  /\[build failed\]|could not compile|^error(\[E\d+\]|: expected)|COMPILATION ERROR|\bTS\d{4,5}\b|SyntaxError|IndentationError|Transform failed/m;
/** How loaders say that a module or a name has not been written yet. */
const NOT_WRITTEN =
  /Cannot find (module|package)|Failed to (load url|resolve import)|No module named|cannot import name|has no attribute|does not provide an export|is not (a function|defined)|cannot load such file|uninitialized constant|\[setup failed\]/;

function isMissingProgram(run: CheckRun, base: CheckRun | undefined): boolean {
  if (run.machineFault !== 'missing') return false;
  // In a new project, what a script of its own calls is the executor's to provide.
  const [program = ''] = run.command.split(' ');
  const isOwnScript = /^(npm|pnpm|yarn|bun|make)$/.test(program) && !run.output.includes(`${program}: not found`);
  return base ? base.machineFault === 'missing' : !isOwnScript;
}

/**
 * The errors of a runner that came to no test, or of a tool that gave up outside the project's code before any runner.
 * Of a command that is not known to run tests, only a crash or a failed build counts, since it may be any kind of check.
 */
export function startErrorOf(run: CheckRun, files: ReadonlySet<string>, runsTests: boolean): string | undefined {
  if (!run.inventory) {
    const isNamed = (path: string): boolean => run.output.includes(posix.basename(path));
    if (!run.badExit || [...files].filter(isSource).some(isNamed)) return undefined;
    return STACK_TRACE.test(run.output)
      ? run.output
      : (buildErrorIn(run.output) ?? (runsTests ? run.output : undefined));
  }
  if (run.inventory.tests.length > 0 || run.inventory.broken.some(({ unfinished }) => unfinished && run.exitCode === 0))
    return undefined;
  const messages = withoutPlainExits(failuresOf(run, []))
    .map(({ message }) => message)
    .join('\n');
  return messages && (/Error|Exception/.test(messages) ? messages : run.output);
}

/** Only where a person's change is checked, since the task of a run may be to mend the command. */
function isDetectedCheck({ survey, policy }: Case): boolean {
  return survey.areChecksDetected && policy.reuses !== undefined && policy.excuses !== 'all';
}

/** The tests lack the same thing on both sides, so the change neither caused nor mended it. */
function describeBrokenSetup(of: Case, run: CheckRun, base: CheckRun): string | undefined {
  const [{ survey }, isDetected] = [of, isDetectedCheck(of)];
  const missing = run.missing?.find(({ what }) => base.missing?.some((each) => each.what === what));
  if (missing) return `they need ${missing.what}. ${missing.remedy}`;
  const [error, before] = [run, base].map((each) => startErrorOf(each, survey.files.candidate, isDetected));
  if (!error || !before || errorOf(error) !== errorOf(before)) return undefined;
  if (!isDetected && !/Error|Exception/i.test(error)) return undefined;
  const isInChange = survey.paths.some(({ path }) => error.includes(path));
  // What the detected command lacks before any runner starts is a tool, and not the project's code.
  const isUnwritten = NOT_WRITTEN.test(error) && !(isDetected && !run.inventory);
  if (isInChange || isUnwritten || NOT_COMPILED.test(error)) return undefined;
  return `\n${error.trim().split('\n').slice(-LAST_LINES).join('\n')}\n${USUAL_MEND}`;
}

/** The error at which a detected command gives up on both sides, as in a module that builds only in a later phase. */
function findWrongCommand(of: Case, run: CheckRun, base: CheckRun): string | undefined {
  const [error = '', before = ''] = [run, base].map((each) =>
    each.badExit && failuresOf(each, []).every(({ file }) => !file) ? buildErrorIn(each.output) : undefined,
  );
  const reported = (text: string): string[] => text.match(/^.*\b(ERROR|error:).*/gm) ?? [];
  const [lines, isInChange] = [reported(error), of.survey.paths.some(({ path }) => error.includes(path))];
  const isSame = lines.length > 0 && lines.join() === reported(before).join();
  return isDetectedCheck(of) && isSame && !isInChange ? lines.slice(0, FIRST_ERRORS).join('\n') : undefined;
}

export function findMachineFault(of: Case, candidate: Observation): Failed | undefined {
  for (const run of candidate.runs) {
    const base = runOf(of.base, run.name);
    if (isMissingProgram(run, base))
      return failed('environment', `The check "${run.name}" needs a program that is missing: ${outputOf(run)}`);
    if (run.foreignCode.length > 0 && base?.foreignCode.length) {
      const advice =
        'Let `setup` install the project in the checkout, or list those files in `copy` if they are an ignored dependency.';
      return failed('environment', `${describeForeignCode(run.command, run.foreignCode)}. ${advice}`);
    }
    const cause = base && describeBrokenSetup(of, run, base);
    if (cause)
      return failed(
        'environment',
        `The check "${run.name}" cannot load its tests, on the base either: ${cause}\n${GO_ON}`,
      );
    const error = base && findWrongCommand(of, run, base);
    if (error)
      return failed(
        'environment',
        `Hive detected \`${run.command}\`, which cannot build all of the project, on the base either:\n${error}\nName the right command under "checks" in hive.yaml, or take that of your CI: \`hive setup --from-ci\`.`,
      );
  }
  return undefined;
}
