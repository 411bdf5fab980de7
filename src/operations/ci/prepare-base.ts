import type { Controls } from '../../orchestration/engines/run-context.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { redOn } from '../../services/proof/prove.ts';
import { workAtHead } from '../../services/workspace/repository.ts';
import { Step } from '../../steps/step.ts';
import { configForCheck } from '../check/config.ts';
import type { Project } from '../project.ts';

/** Runs the checks on HEAD and stores their results, so that a later check against it need not. Returns the commit. */
export async function prepareBase(
  project: Project,
  { signal = new AbortController().signal, onEvent }: Controls,
): Promise<string> {
  const work = await workAtHead(project.root);
  const context = openStepContext(project, 'base', await configForCheck(project.root, work, []), onEvent);
  const step = new Step(context, 'checks', 'tester', signal);
  await redOn(step.checkContext, work.commit).finally(() => step.close());
  return work.commit;
}
