import { listNames } from '../../base/text/names.ts';
import { messageOf } from '../../core/errors.ts';
import { openProject } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { findMissing } from '../../services/checkouts/missing.ts';
import { checksOf } from '../../services/ecosystems/detect.ts';
import { type CheckRun, listChecks } from '../../services/proof/check.ts';
import type { CheckContext } from '../../services/proof/context.ts';
import { failuresOf, outputOf } from '../../services/proof/failures.ts';
import { runChecks } from '../../services/proof/run-checks.ts';
import { openTree, type Tree } from '../../services/source/tree.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { Step } from '../../steps/step.ts';
import type { DoctorContext } from './context.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

async function examineRun(context: CheckContext, tree: Tree, run: CheckRun): Promise<Observation> {
  const subject = `run of ${run.name}`;
  const failures = failuresOf(run, context.settings.knownFailures);
  const [first] = failures;
  if (!first) return ok(subject, 'it passes in a clean checkout');
  const [missing] = await findMissing(context, tree, run);
  if (missing) return problem(subject, `Its tests need ${missing.what}.`, missing.remedy);
  if (run.machineFault === 'missing')
    return problem(subject, outputOf(run), 'Install the missing program, or let "setup" in hive.yaml install it.');
  if (first.cause === 'foreign')
    return problem(subject, first.message, 'Let "setup" install the project in the checkout.');
  // A run may well start from a red base, in order to mend it.
  return warning(
    subject,
    first.cause === 'test' ? `Already red: ${listNames(failures.map(({ name }) => name))}` : first.message,
    'A change must turn that green, or hive.yaml must list the tests under knownFailures.',
  );
}

/** Runs the setup and the checks on HEAD, as the tester would. */
export async function examineChecks({ cwd, config, signal }: DoctorContext): Promise<Observation[]> {
  const head = await resolveCommit(cwd, 'HEAD');
  if (!head) return [];
  const project = await openProject(cwd);
  const step = new Step(openStepContext(project, 'doctor', config), 'checks', 'tester', signal);
  try {
    const tree = await openTree(cwd, head);
    const runs = await runChecks(step.checkContext, listChecks(config.checks ?? (await checksOf(tree))), tree, 'HEAD');
    return await Promise.all(runs.map((run) => examineRun(step.checkContext, tree, run)));
  } catch (error) {
    return [problem('clean checkout', messageOf(error), 'Correct "setup", "copy" or "checks" in hive.yaml.')];
  } finally {
    step.close();
    project.database.close();
  }
}
