import { clip } from '../../base/text/clip.ts';
import { listNames } from '../../base/text/names.ts';
import { messageOf } from '../../core/errors.ts';
import { openProject } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import type { CheckRun } from '../../services/proof/experiment.ts';
import { failuresOf, outputOf, withoutPlainExits } from '../../services/proof/judge/failures.ts';
import { observeCommit } from '../../services/proof/prove.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { Step } from '../../steps/step.ts';
import type { DoctorContext } from './context.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

const ERROR_CHARACTERS = 800;

function examineRun(run: CheckRun, knownFailures: string[]): Observation {
  const subject = `run of ${run.name}`;
  const failures = withoutPlainExits(failuresOf(run, knownFailures));
  const [first] = failures;
  if (!first) return ok(subject, 'it passes in a clean checkout');
  const [missing] = run.missing ?? [];
  if (missing) return problem(subject, `Its tests need ${missing.what}.`, missing.remedy);
  if (run.machineFault === 'missing')
    return problem(subject, outputOf(run), 'Install the missing program, or let "setup" in hive.yaml install it.');
  if (first.cause === 'foreign')
    return problem(subject, first.message, 'Let "setup" install the project in the checkout.');
  // A run may well start from a red base, in order to mend it.
  return warning(
    subject,
    first.cause === 'test'
      ? `Already failing: ${listNames(failures.map(({ name }) => name))}\n${clip(first.message, ERROR_CHARACTERS)}`
      : first.message,
    'If they pass in your folder, add what they lack to "setup" or "copy" in hive.yaml. Otherwise mend them, or list them under "knownFailures".',
  );
}

/** Runs the setup and the checks on HEAD, as the tester would. */
export async function examineChecks({ cwd, config, signal }: DoctorContext): Promise<Observation[]> {
  const head = await resolveCommit(cwd, 'HEAD');
  if (!head) return [];
  const project = await openProject(cwd);
  const step = new Step(openStepContext(project, 'doctor', config), 'checks', 'tester', signal);
  try {
    const { runs, obstacle } = await observeCommit(step.checkContext, head, { reuses: 'nothing' });
    if (obstacle) throw new Error(obstacle.message);
    return runs.map((run) => examineRun(run, config.knownFailures));
  } catch (error) {
    return [problem('clean checkout', messageOf(error), 'Correct "setup", "copy" or "checks" in hive.yaml.')];
  } finally {
    step.close();
    project.database.close();
  }
}
